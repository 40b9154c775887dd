// What the server sends. No page loads this file: it is for the type checker.

/**
 * @typedef {object} Library
 * @property {string} input the name of what browse was started on, if anything
 * @property {{id: string, added: string}[]} texts
 * @property {{code: string, name: string}[]} languages
 * @property {string} folder
 * @property {number} maxUpload
 */

/**
 * @typedef {object} Corpus
 * @property {string} name
 * @property {number} files
 * @property {boolean} hasTrees
 * @property {boolean} indexed
 * @property {string} folder
 * @property {string} language
 * @property {string} code the language's
 * @property {string} scheme
 * @property {string} heads
 * @property {Record<string, string> | null} provenance
 * @property {string[]} columns
 * @property {{name: string, about: string}[]} named
 * @property {{labels: string[], tags: string[], functions: string[]}} inventory
 */

/** @typedef {{source: string, sentence: number, id: string, document: string}} Place */
/** @typedef {{words: string[], mark: number}} Stretch */
/** @typedef {{value: number, low: number, high: number}} Interval */
/** @typedef {{form: string, lemma: string, tag: string, morph: string}} Word */

/**
 * A word's node has no label. Nodes are in preorder, and name each other by their places.
 * @typedef {object} TreeNode
 * @property {number} parent
 * @property {number[]} words
 * @property {string} label
 * @property {string} function
 * @property {boolean} [fixed]
 * @property {{parent: number, function: string}[]} [secondary]
 */

/** @typedef {{words: Word[], nodes: TreeNode[]}} Tree */
/** @typedef {{tree: Tree, svg: string}} Draft */

/**
 * @typedef {object} Counts
 * @property {string[]} by the first columns, as they were asked for
 * @property {string[]} columns
 * @property {string[][]} rows
 * @property {number} allRows
 * @property {number} matches
 * @property {number} sentences
 * @property {number} words
 * @property {string[]} warnings
 * @property {string[]} names of the query's nodes
 * @property {string[]} own the columns that a named query brings
 */

/** @typedef {Record<string, string | number | (string | number)[] | null | undefined>} Params */
/** @typedef {Node | string | null | undefined | false} Child */

export {};
