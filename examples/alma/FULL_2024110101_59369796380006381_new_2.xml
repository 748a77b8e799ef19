<?xml version="1.0" encoding="UTF-8"?>
<collection>
<record>
  <leader>00000nam a2200000 i 4500</leader>
  <controlfield tag="001">99055131</controlfield>
  <datafield tag="245" ind1="0" ind2="0"><subfield code="a">Systema naturae.</subfield></datafield>
</record>
<record>
  <leader>00000nam a2200000 i 4500</leader>
  <controlfield tag="001">99065131</controlfield>
  <datafield tag="245" ind1="0" ind2="0"><subfield code="a">Candide.</subfield></datafield>
</record>
<record>
  <leader>00000nam a2200000 i 4500</leader>
  <controlfield tag="001">99075131</controlfield>
  <datafield tag="245" ind1="0" ind2="0"><subfield code="a">Frankenstein.</subfield></datafield>
</record>
<record>
  <leader>00000nam a2200000 i 4500</leader>
  <controlfield tag="001">99085131</controlfield>
  <datafield tag="245" ind1="0" ind2="0"><subfield code="a">Middlemarch.</subfield></datafield>
</record>
</collection>
