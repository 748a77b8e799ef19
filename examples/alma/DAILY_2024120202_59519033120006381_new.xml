<?xml version="1.0" encoding="UTF-8"?>
<collection>
<record>
  <leader>00000nam a2200000 i 4500</leader>
  <controlfield tag="001">99075131</controlfield>
  <datafield tag="245" ind1="0" ind2="0"><subfield code="a">Frankenstein, or, The modern Prometheus.</subfield></datafield>
</record>
<record>
  <leader>00000nam a2200000 i 4500</leader>
  <controlfield tag="001">99135131</controlfield>
  <datafield tag="245" ind1="0" ind2="0"><subfield code="a">Ulysses.</subfield></datafield>
</record>
</collection>
