export const component = (title, ...inner) => `<c><did><unittitle>${title}</unittitle></did>${inner.join('')}</c>`;

export const findingAid = (...components) =>
  `<ead><eadheader><eadid>A1</eadid></eadheader><archdesc><did><unittitle>Papers</unittitle></did>
   <dsc>${components.join('')}</dsc></archdesc></ead>`;
