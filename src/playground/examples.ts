// The examples that a visitor can start from. The MARC is shortened from examples/records; the rest is invented.
import type { Work } from './work.ts';

const ATLAS = String.raw`=LDR  00000nem a2200000 i 4500
=001  1001
=008  261231s1570\\\\be\\\\\\\\e\\\\\0\\\lat\d
=100  1\$aOrtelius, Abraham,$d1527-1598,$ecartographer.$4ctg
=245  10$aTheatrum orbis terrarum.
=264  \1$aAntverpiae :$bApud Aegid. Coppenium Diesth,$c1570.
=300  \\$a1 atlas :$b53 maps
=500  \\$aThe maps are engraved, with letterpress text on the back.
=650  \7$aGeography.$2fast$0(OCoLC)fst00940469
=655  \7$aAtlases.$2lcgft
`;

const LETTERS = String.raw`=LDR  00000ntm a2200000 i 4500
=001  3001
=008  261231e15060207it\\\\\\\\\\\\000\i\ger\d
=100  1\$aDürer, Albrecht,$d1471-1528,$eauthor.
=245  10$a[Letter to Willibald Pirckheimer, 1506 February 7].
=264  \0$aVenice,$c1506 February 7.

=LDR  00000ntm a2200000 i 4500
=001  3003
=008  261231e18440111enk\\\\\\\\\\\000\i\eng\d
=100  1\$aDarwin, Charles,$d1809-1882,$eauthor.
=245  10$a[Letter to Joseph Dalton Hooker, 1844 January 11].
=264  \0$aDown, Kent,$c[1844 January 11]
`;

const LETTER_XML = `<record xmlns="http://www.loc.gov/MARC21/slim">
  <leader>00000ntm a2200000 i 4500</leader>
  <controlfield tag="001">3002</controlfield>
  <datafield tag="245" ind1="1" ind2="0">
    <subfield code="a">[Letter to his brothers, 1802 October 6].</subfield>
  </datafield>
  <datafield tag="500" ind1=" " ind2=" ">
    <subfield code="a">Title devised.</subfield>
  </datafield>
  <datafield tag="650" ind1=" " ind2="0">
    <subfield code="a">Deafness.</subfield>
  </datafield>
  <datafield tag="856" ind1="4" ind2="1">
    <subfield code="u">http://images.example.org/3002</subfield>
  </datafield>
</record>
`;

const MUSEUM = `<recordList>
  <record>
    <priref>41</priref>
    <title>Terrestrial globe</title>
    <creator>Blaeu, Willem</creator>
    <dating>1602</dating>
    <material>paper</material>
    <material>plaster</material>
    <material>oak</material>
  </record>
</recordList>
`;

const SHEET = `number,title,makers,language
P-1,View of Haarlem,"Visscher, C.; Velde, J.",dut
P-2,Pont Neuf,"Silvestre, I.",fre
`;

const BOOK = `{
  "number": "2001",
  "title": "Liber chronicarum",
  "year": "1493",
  "subjects": "World history; Chronology"
}
`;

export const EXAMPLES = {
  first: {
    records: ATLAS,
    to: 'json',
    script: String.raw`# Copy subfields to fields of your own.
marc_map(245a, title)
marc_map(100a, creator)
marc_map(264a, place)
marc_map(008/7-10, year)
marc_map(65*a, subjects.$append)

# Take off the closing punctuation.
replace_all(title, '\.$', '')
replace_all(creator, ',$', '')
replace_all(place, ' :$', '')

# Look a code up in a bundled table.
marc_map(008/35-37, language)
lookup(language, codes/languages.csv)

if marc_any_match(LDR/6, '[ef]')
  add_field(type, Map)
end

remove_field(record)
`,
  },
  mapping: {
    records: ATLAS,
    to: 'turtle',
    script: `# What Pressmark publishes by default.
include(marc-to-edm.fix)

# Add to it. The JSON shows its fields.
add_field(provenance.$append,
  'From the founding collection')
`,
  },
  editing: {
    records: LETTER_XML,
    to: 'mrk',
    script: `marc_remove(500)
marc_add(590, a, 'Checked in the reading room.')
marc_replace_all(856u, '^http:', 'https:')
`,
  },
  choosing: {
    records: LETTERS,
    to: 'json',
    script: `marc_map(245a, title)
marc_map(008/7-10, year)

# Keep what was written before 1800.
select less_than(year, 1800)

unless marc_has(300)
  log('has no extent')
end

retain(_id, title, year)
`,
  },
  museum: {
    records: MUSEUM,
    to: 'turtle',
    id: 'priref',
    script: `# The model says which property each
# field becomes, and checks its values.
use_model(edm)

add_field(type, 'dcmi:PhysicalObject')
add_field(mediaType, 3D)
copy_field(title.0, label)
move_field(dating.0, year)
move_field(material, medium)

retain(type, mediaType, label, title,
  creator, year, medium)
`,
  },
  sheet: {
    records: SHEET,
    to: 'json',
    script: `# Each row is a record, and each heading
# the name of a field.
move_field(number, _id)
split_field(makers, '; ')
lookup(language, codes/languages.csv)
`,
  },
  aref: {
    records: BOOK,
    to: 'turtle',
    script: `# Without a model the record is aREF:
# _id is the subject, and a key such as
# dct_title is a property.
paste(_id, '~https://example.org/book/',
  number, join_char: '')
add_field(a, bibo_Book)

move_field(title, dct_title)
append(dct_title, '@la')
move_field(year, dct_issued)
append(dct_issued, '^xsd_gYear')
split_field(subjects, '; ')
move_field(subjects, dc_subject)
remove_field(number)
`,
  },
} satisfies Record<string, Partial<Work>>;
