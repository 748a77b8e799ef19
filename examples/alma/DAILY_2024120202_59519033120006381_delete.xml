<?xml version="1.0" encoding="UTF-8"?>
<collection>
<record>
  <leader>00000nam a2200000 i 4500</leader>
  <controlfield tag="001">99025131</controlfield>
  <datafield tag="245" ind1="0" ind2="0"><subfield code="a">Utopia.</subfield></datafield>
</record>
</collection>
