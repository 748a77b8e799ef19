<?xml version="1.0" encoding="UTF-8"?>
<recordList>
  <record>
    <priref>1</priref>
    <object_number>S-001</object_number>
    <title>Gezicht op Delft</title>
    <creator>Vermeer, Johannes</creator>
    <object_name>schilderij</object_name>
    <material>olieverf</material>
    <material>doek</material>
    <content.motif.general>stadsgezicht</content.motif.general>
    <production.date.start>1660</production.date.start>
    <production.date.end>1661</production.date.end>
    <dimension.type>hoogte</dimension.type>
    <dimension.value>96.5</dimension.value>
    <dimension.unit>cm</dimension.unit>
    <dimension.type>breedte</dimension.type>
    <dimension.value>115.7</dimension.value>
    <dimension.unit>cm</dimension.unit>
    <location>Depot 3, rek 12</location>
  </record>
  <record>
    <priref>2</priref>
    <object_number>K-014</object_number>
    <creator>onbekend</creator>
    <object_name>tulpenvaas</object_name>
    <material>aardewerk</material>
    <production.place>Delft</production.place>
    <production.date.start>1690</production.date.start>
    <production.date.notes>omstreeks 1690</production.date.notes>
  </record>
</recordList>
