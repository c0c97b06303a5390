// Sphinx's scores for a search, but with the manual before the reference of the API.
var Scorer = {
  score: (result) => result[4] - (result[0] === "api" ? 100 : 0),
  objNameMatch: 11, objPartialMatch: 6, objPrio: {}, objPrioDefault: 0,
  title: 15, partialTitle: 7, term: 5, partialTerm: 2,
};
