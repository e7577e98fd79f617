// Where each corpus is, and how it is read.
local env = import 'env.libsonnet';

{
  // SRL_CONLL2009 is the folder of the licensed files, under their original names.
  conll2009(name, language):: {
    local file(split) = '%s/**/CoNLL2009-ST-%s-%s.txt*' % [env('SRL_CONLL2009'), name, split],
    language: language,
    reader: { type: 'srl_conll2009' },
    train: file('train'),
    dev: file('development'),
  },

  // Universal Propositions' English Web Treebank: fetched and cached, or from the folder SRL_EWT.
  ewt:: {
    local address = 'https://raw.githubusercontent.com/UniversalPropositions/UP-1.0/'
                    + 'b955f2aa8295834fcd0256c131de641116a8443a/UP_English-EWT',
    local folder = env('SRL_EWT', null),
    local file(split) =
      if folder == null then '%s/en_ewt-up-%s.conllu' % [address, split]
      else '%s/**/en_ewt-up-%s.conllu*' % [folder, split],
    language: 'en',
    reader: { type: 'srl_universal_propositions' },
    train: file('train'),
    dev: file('dev'),
  },
}
