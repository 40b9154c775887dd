// What the labels, functions and tags of each scheme mean. docs/labels.md has the schemes' rules.

/** @typedef {"labels" | "functions" | "tags"} Kind */

/**
 * Reads entries such as "NP noun phrase", which end at a semicolon.
 * @param {string} text
 */
const entries = (text) =>
  new Map(
    text.split(";").map((entry) => {
      const [name = "", ...meaning] = entry.trim().split(/\s+/);
      return [name, meaning.join(" ")];
    }),
  );

const alpino = {
  labels: entries(`
    SMAIN main clause, verb second; SV1 clause, verb first; SSUB clause, verb last; CP conjunction with its clause;
    REL relative clause; WHREL relative clause with no antecedent; WHQ question with a question word; WHSUB embedded question;
    INF infinitive group; PPART past participle group; PPRES present participle group; TI infinitive with “te”;
    OTI infinitive with “om te”; AHI infinitive with “aan het”; SVAN clause with “van”; NP noun phrase; PP prepositional phrase;
    AP adjective phrase; ADVP adverb phrase; DETP determiner of several words; CONJ coordination;
    MWU fixed group of words, such as a name; DU loosely joined parts of an utterance`),
  functions: entries(`
    hd head; su subject; sup provisional subject; obj1 direct object, or a preposition's; pobj1 provisional object;
    obj2 indirect object; pc prepositional complement; ld complement of place or direction; me complement of measure;
    predc predicative complement; predm predicative modifier; vc verbal complement; svp verb particle; se obligatory reflexive;
    mod modifier; det determiner; app apposition; obcomp complement of a comparison; cmp complementiser;
    body what a complementiser, relative or question word introduces; rhd relative pronoun; whd question phrase; crd coordinator;
    cnj conjunct; mwp part of a fixed group; hdf end of a circumposition; nucl core of an utterance; sat satellite;
    tag tag, such as “zei hij”; dp equal part of an utterance; dlink connective`),
  tags: entries(`
    n noun; ww verb; adj adjective; bw adverb; lid article; vnw pronoun; tw numeral; vz preposition; vg conjunction;
    tsw interjection; spec name part, foreign word or symbol; let punctuation`),
};

const negra = {
  labels: entries(`
    S finite clause; VP non-finite verb with its dependents; VZ infinitive with “zu”; NP noun phrase; PP prepositional phrase;
    AP adjective phrase; AVP adverb phrase; PN name; MPN name; NM number of several words; MTA adjective of several words;
    AA superlative with “am”; DL reported speech with its frame; CH foreign or unanalysed words; CS coordinated clauses;
    CNP coordinated noun phrases; CVP coordinated verb phrases; CPP coordinated prepositional phrases;
    CAP coordinated adjective phrases; CAVP coordinated adverb phrases; CVZ coordinated infinitives with “zu”;
    CO coordination of unlike phrases`),
  functions: entries(`
    HD head; SB subject; EP expletive “es”; OA accusative object; DA dative; OG genitive object; OC clausal or verbal object;
    OP prepositional object; PD predicate; MO modifier; NG negation; SBP agent of a passive; SVP verb particle; PM “zu” or “am”;
    CVC prepositional phrase of a light verb; AMS measure of an adjective; CP subordinating conjunction;
    JU conjunction that opens a sentence; DH frame of reported speech; RS reported speech; NK noun, or its article or adjective;
    AC adposition; AG genitive attribute; PG attribute with “von”; MNR modifier after a noun; RC relative clause; APP apposition;
    PAR parenthesis; PH placeholder, such as “es”; RE what a placeholder stands for; CC complement of a comparison;
    CM “als” or “wie”; CJ conjunct; CD coordinator; PNC part of a name; NMC part of a number; ADC part of an adjective;
    AVC part of a fixed adverb phrase; UC part of unanalysed words; DM “ja” or “nein”; VO vocative`),
  tags: entries(`
    NN noun; NE name; ADJA attributive adjective; ADJD predicative or adverbial adjective; ADV adverb; PROAV pronominal adverb;
    PWAV question or relative adverb; ART article; CARD number; PPER personal pronoun; PRF reflexive pronoun;
    PDS demonstrative pronoun; PIS indefinite pronoun; PPOSS possessive pronoun; PRELS relative pronoun; PWS question pronoun;
    PDAT demonstrative determiner; PIAT indefinite determiner; PPOSAT possessive determiner; PRELAT relative determiner;
    PWAT question determiner; VVFIN finite verb; VVIMP imperative; VVINF infinitive; VVIZU infinitive with “zu” inside;
    VVPP past participle; VAFIN finite auxiliary; VAIMP auxiliary, imperative; VAINF auxiliary, infinitive;
    VAPP auxiliary, participle; VMFIN finite modal; VMINF modal, infinitive; VMPP modal, participle; APPR preposition;
    APPRART preposition with article; APPO postposition; APZR end of a circumposition; KON coordinator; KOUS subordinator;
    KOUI subordinator of an infinitive; KOKOM “als” or “wie”; PTKZU “zu”; PTKNEG “nicht”; PTKVZ verb particle;
    PTKA particle of an adjective; PTKANT “ja” or “nein”; TRUNC first part of a compound; FM foreign word; ITJ interjection;
    XY no word; $. final mark; $, comma; $( other mark`),
};

const penn = {
  labels: entries(`
    S clause; SBAR subordinate clause; SBARQ question with a question word; SQ yes-no question, or the body of a question;
    SINV statement with the subject after the verb; FRAG fragment; RRC reduced relative clause; PRN parenthesis; NP noun phrase;
    NML group of words inside a noun phrase; VP verb phrase; PP prepositional phrase; ADJP adjective phrase; ADVP adverb phrase;
    QP quantity phrase; WHNP wh noun phrase; WHPP wh prepositional phrase; WHADJP wh adjective phrase; WHADVP wh adverb phrase;
    PRT particle; CONJP conjunction of several words; INTJ interjection; LST list marker; UCP unlike conjuncts;
    NAC not a constituent; X unknown; EDITED false start; REF speaker's name or reference; EQUA formula or code`),
  functions: entries(`
    SBJ subject; LGS agent of a passive; PRD predicate; CLR closely tied to the verb; DTV “to” of a dative; PUT place of “put”;
    TPC fronted; VOC vocative; TTL title; HLN headline; TMP time; LOC place; DIR direction; MNR manner; PRP purpose; EXT extent;
    BNF beneficiary; ADV used as an adverb; NOM used as a noun; IMP imperative; CLF cleft; SEZ direct speech; UNF unfinished;
    ETC “and so on”; FRM formula`),
  tags: entries(`
    NN noun; NNS plural noun; NNP name; NNPS plural name; JJ adjective; JJR comparative adjective; JJS superlative adjective;
    RB adverb; RBR comparative adverb; RBS superlative adverb; RP particle; DT determiner; PDT predeterminer; CD number;
    PRP pronoun; PRP$ possessive pronoun; POS possessive ending; EX existential “there”; VB verb, base form; VBP verb, present;
    VBZ verb with -s; VBD verb, past; VBG verb with -ing; VBN past participle; MD modal; TO “to”; IN preposition or subordinator;
    CC coordinator; WDT “which”; WP “who”; WP$ “whose”; WRB “where”; UH interjection; FW foreign word; SYM symbol; LS list marker;
    $ currency; HYPH hyphen; AFX loose prefix; NFP decorative mark; ADD web or mail address; GW part of a word; XX unknown`),
};

/** @type {Record<string, Record<Kind, Map<string, string>>>} */
const schemes = { alpino, negra, penn };

/**
 * It is empty for a name that the scheme does not have.
 * @param {string} scheme
 * @param {Kind} kind
 * @param {string} name which may join several, as LOC-PRD does
 */
export function meaningOf(scheme, kind, name) {
  const meanings = name.split("-").map((part) => schemes[scheme]?.[kind].get(part));
  return meanings.every(Boolean) ? meanings.join(", ") : "";
}
