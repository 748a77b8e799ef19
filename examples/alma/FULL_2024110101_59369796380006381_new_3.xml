<?xml version="1.0" encoding="UTF-8"?>
<collection>
<record>
  <leader>00000nam a2200000 i 4500</leader>
  <controlfield tag="001">99095131</controlfield>
  <datafield tag="245" ind1="0" ind2="0"><subfield code="a">Max Havelaar.</subfield></datafield>
</record>
<record>
  <leader>00000nam a2200000 i 4500</leader>
  <controlfield tag="001">99105131</controlfield>
  <datafield tag="245" ind1="0" ind2="0"><subfield code="a">The time machine.</subfield></datafield>
</record>
<record>
  <leader>00000nam a2200000 i 4500</leader>
  <controlfield tag="001">99115131</controlfield>
  <datafield tag="245" ind1="0" ind2="0"><subfield code="a">Dubliners.</subfield></datafield>
</record>
<record>
  <leader>00000nam a2200000 i 4500</leader>
  <controlfield tag="001">99125131</controlfield>
  <datafield tag="245" ind1="0" ind2="0"><subfield code="a">Mrs Dalloway.</subfield></datafield>
</record>
</collection>
