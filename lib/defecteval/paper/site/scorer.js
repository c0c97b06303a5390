// Sphinx's scores for a search, but with the pages that define things first, and the reference of the API last.
var Scorer = {
  score: (result) => result[4] + ({glossary: 12, techniques: 13, measures: 12, api: -100}[result[0]] ?? 0),
  objNameMatch: 11, objPartialMatch: 6, objPrio: {}, objPrioDefault: 0,
  title: 15, partialTitle: 7, term: 5, partialTerm: 2,
};
