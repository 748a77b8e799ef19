<?xml version="1.0" encoding="UTF-8"?>
<collection>
<record>
  <leader>00000nam a2200000 i 4500</leader>
  <controlfield tag="001">99015131</controlfield>
  <datafield tag="245" ind1="0" ind2="0"><subfield code="a">Theatrum orbis terrarum.</subfield></datafield>
  <datafield tag="500" ind1=" " ind2=" "><subfield code="a">Fictitious note: shelved in the safe.</subfield></datafield>
</record>
<record>
  <leader>00000nam a2200000 i 4500</leader>
  <controlfield tag="001">99025131</controlfield>
  <datafield tag="245" ind1="0" ind2="0"><subfield code="a">Utopia.</subfield></datafield>
</record>
<record>
  <leader>00000nam a2200000 i 4500</leader>
  <controlfield tag="001">99035131</controlfield>
  <datafield tag="245" ind1="0" ind2="0"><subfield code="a">Sidereus nuncius.</subfield></datafield>
</record>
<record>
  <leader>00000nam a2200000 i 4500</leader>
  <controlfield tag="001">99045131</controlfield>
  <datafield tag="245" ind1="0" ind2="0"><subfield code="a">Micrographia.</subfield></datafield>
</record>
</collection>
