// Where each corpus is, and how it is read.
local env = import 'env.libsonnet';

{
  // SRL_CONLL2009 is the folder of the licensed files, under their original names. Its test sets are
  // CoNLL2009-ST-evaluation-NAME.txt and, out of domain (Brown, for English), -NAME-ood.txt.
  conll2009(name, language):: {
    local file(split) = '%s/**/CoNLL2009-ST-%s-%s.txt' % [env('SRL_CONLL2009'), name, split],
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
      else '%s/**/en_ewt-up-%s.conllu' % [folder, split],
    language: 'en',
    reader: { type: 'srl_universal_propositions' },
    train: file('train'),
    dev: file('dev'),
  },

  // What `allennlp srl-prepare ewt data/ewt` writes, or the same in the folder SRL_EWT_SPAN.
  ewt_spans:: {
    local file(name) = '%s/**/%s' % [env('SRL_EWT_SPAN', 'data/ewt'), name],
    language: 'en',
    reader: { type: 'srl_conll2005' },
    train: file('en_ewt-train.conll05'),
    dev: file('en_ewt-dev.conll05'),
    tests: [file('en_ewt-test.conll05')],
    treebanks: {
      ud: $.treebank(file('en_ewt-ud-train.conllu'), file('en_ewt-ud-dev.conllu')),
      sd: $.treebank(file('en_gum-sd-train.conllu'), file('en_gum-sd-dev.conllu')),
    },
  },

  // The same, with the gold UD trees of the training sentences only.
  ewt_spans_with_trees:: self.ewt_spans { training_reader: { gold_trees: $.ewt_spans.treebanks.ud.train } },

  // What `allennlp srl-prepare ancora data/ancora` writes, or the same in the folder SRL_ANCORA.
  local ancora_folder = env('SRL_ANCORA', 'data/ancora'),
  local ancora(reader, suffix) = {
    local file(split) = '%s/es_ancora-%s.%s' % [ancora_folder, split, suffix],
    language: 'es',
    reader: { type: reader },
    roleset_chooser: { type: 'srl_ancora' },
    train: file('train'),
    dev: file('dev'),
    tests: [file('test')],
    trees: ancora_folder + '/es_ancora-train.conllu',
    thematic_roles: ancora_folder + '/es_ancora-thematic-roles.json',
  },
  ancora:: ancora('srl_conll2009', 'conll09'),
  ancora_spans:: ancora('srl_ancora', 'conll05') {
    // Only the training set has trees with content heads, so they serve ImpHDP alone.
    treebanks: {
      function_heads: $.treebank($.ancora.train, $.ancora.dev),
      content_heads: { train: $.ancora.trees },
    },
  },

  // SRL_CONLL2005 is the folder of the pasted files train-set, dev-set, test-wsj and test-brown.
  conll2005:: {
    local file(name) = '%s/%s' % [env('SRL_CONLL2005'), name],
    language: 'en',
    reader: { type: 'srl_conll2005' },
    train: file('train-set'),
    dev: file('dev-set'),
    tests: [file('test-wsj'), file('test-brown')],
    treebanks: { ptb: $.treebank_in('ptb'), ud: $.treebank_in('ud') },
  },

  // SRL_CONLL2012 is the English folder with train/, development/ and test/, and .gold_conll files under them.
  conll2012:: {
    local files(split) = '%s/%s/**/*gold_conll' % [env('SRL_CONLL2012'), split],
    language: 'en',
    reader: { type: 'srl_conll2012' },
    train: files('train'),
    dev: files('development'),
    tests: [files('test')],
    treebanks: $.conll2005.treebanks,
  },

  // SRL_CPB is the file cpb1.0.txt, and SRL_CTB the folder of Chinese Treebank 5.1's bracketed files.
  // Both are in the release's encoding; change it here for copies in another.
  cpb:: {
    local split(name) = { propositions: env('SRL_CPB'), treebank: env('SRL_CTB'), split: name, encoding: 'gb18030' },
    language: 'zh',
    reader: { type: 'srl_chinese_propbank' },
    train: split('train'),
    dev: split('dev'),
    tests: [split('test')],
    treebanks: { pctb: $.treebank_in('pctb'), cdt: $.treebank_in('cdt') },
  },

  // The files that SRL_TRAIN and SRL_DEV name, in the language SRL_LANGUAGE.
  // No parser trains on the text of SRL_TEST.
  own(reader):: {
    language: env('SRL_LANGUAGE', 'en'),
    reader: { type: reader },
    train: env('SRL_TRAIN'),
    dev: env('SRL_DEV'),
    tests: if env('SRL_TEST', null) == null then [] else [env('SRL_TEST')],
  },

  treebank(train, dev):: { reader: { type: 'srl_treebank' }, train: train, dev: dev },

  // The CoNLL-U or CoNLL-X files in a subfolder of SRL_TREEBANKS, by their split's name.
  treebank_in(name)::
    local files(split) = '%s/%s/**/*%s*.conll*' % [env('SRL_TREEBANKS'), name, split];
    self.treebank(files('train'), files('dev')),

  // Added to a corpus: train on its first sentences only.
  first(sentences):: { training_reader+: { max_instances: sentences } },
}
