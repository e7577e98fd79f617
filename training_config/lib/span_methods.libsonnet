// The systems of Xia et al. 2020, with their authors' settings.
local highway = { type: 'srl_highway_bilstm', num_layers: 3, hidden_dim: 200, dropout: 0.4, recurrent_dropout: 0.4 };

local explicit(parsers) = {
  run+: { type: 'srl_with_syntax', parsers: parsers },
  model+: { gcn: { hidden_dim: 200, layers: 2, input_dropout: 0.4, dropout: 0.2 } },
};
local implicit(treebanks) = {
  run+: { type: 'srl_with_syntax', treebanks: treebanks },
  model+: { parser_encoder: highway, parser: { arc_dim: 500, relation_dim: 100, dropout: 0.33 } },
};

{
  span_baseline:: {
    metric: 'f1',
    model: {
      type: 'srl_span_baseline',
      precision: 'float32',
      predicate_flag_dim: 0,
      input_dropout: 0.5,
      encoder: highway,
      span_scorer: { max_width: 30, spans_per_word: 0.8, width_dim: 20, hidden_dim: 150, dropout: 0.2 },
      // With given predicates the paper has neither task, so their losses are kept from its weights.
      predicate_finder: { detach: true, encoder: { type: 'srl_bilstm', hidden_dim: 100 } },
      roleset_chooser: { detach: true },
      metrics: [{ type: 'srl_distance' }],
    },
  },

  // parsers: for each name, a config, or the path of a config or of an archive.
  // treebanks: for each name, a corpus's location.
  exp_hdp(parsers):: self.span_baseline + explicit(parsers) { model+: { type: 'srl_exp_hdp' } },
  imp_hdp(treebanks):: self.span_baseline + implicit(treebanks) { model+: { type: 'srl_imp_hdp' } },
  hybrid_hdp(parsers, treebanks)::
    self.span_baseline + explicit(parsers) + implicit(treebanks) { model+: { type: 'srl_hybrid_hdp' } },

  // Added to a span method: the paper's end-to-end setting.
  predicate_beam:: {
    model+: { predicate_finder: null, predicate_beam: { predicates_per_word: 0.4 }, end_to_end: true },
  },

  // A span method with its equations as the paper prints them.
  // gcn_equation: 3 is the plain graph network and 5 the dense one, both of one parser; 6 weighs several.
  as_printed(method, gcn_equation=6):: method {
    assert std.member([3, 5, 6], gcn_equation) : 'gcn_equation must be 3, 5 or 6',
    model+: {
      normalisation: 'ratio',
      span_scorer+: { output_bias: false },
      [if 'predicate_beam' in method.model then 'predicate_beam']+: { output_bias: false },
      [if 'gcn' in method.model then 'gcn']+: { form: 'paper', dense: gcn_equation > 3, weighted: gcn_equation == 6 },
      [if 'parser_encoder' in method.model then 'mix_gamma']: false,
    },
  },

  // Added to a span method: a light head for a fine-tuned encoder, in place of the paper's stack.
  light_spans:: {
    model+: {
      precision: 'auto',
      predicate_flag_dim: 20,
      input_dropout: 0.1,
      encoder: { type: 'srl_bilstm', hidden_dim: 200 },
      span_scorer+: {
        spans_per_word: 1,
        attention: false,
        hidden_dim: 256,
        layers: 1,
        dropout: 0,
        pair_product: true,
        pair_distances: true,
      },
      role_loss_per: 'word',
      span_loss_weight: 1,
      train_on_gold_spans: true,
      unique_core_roles: true,
      predicate_finder: {},
      roleset_chooser: {},
    },
  },

  // Added to a span or dependency method: frames get a `pos`, if the corpus has tags.
  word_classes:: { model+: { tagger: { detach: true } } },

  // In neither paper: the light head, with syntax as side tasks and a small BiLSTM for each predicate.
  span_joint:: self.span_baseline + self.light_spans + {
    model+: {
      type: 'srl_span_joint',
      input_dropout: 0.2,
      span_scorer+: { max_width: 50, hidden_dim: 192, pair_product: false, pair_distances: false },
      parser: { arc_dim: 192, relation_dim: 64, dropout: 0.1 },
      view: { pair_dim: 96, hidden_dim: 96 },
      tagger: { weight: 0.2 },
    },
  },

  // Added to any method: rolesets are chosen among those of the frame files in a folder.
  frame_files(folder):: { model+: { roleset_chooser+: { type: 'srl_frame_files', frame_files: folder } } },

  // The ready model's: span_joint, with rolesets and roles as the frame files define them,
  // arguments of any length, their head words, and each verb's voice.
  span_framed(folder):: self.span_joint + self.frame_files(folder) + {
    model+: {
      role_definitions: {},
      verb_forms: {},
      head_words: true,
      flag_found_predicates: true,
      span_scorer+: { any_width: true },
    },
  },

  // The parser of Dozat and Manning 2017, for ExpHDP's trees.
  biaffine_parser:: {
    metric: 'parser_las',
    model: {
      type: 'srl_biaffine_parser',
      precision: 'float32',
      input_dropout: 0.33,
      encoder: { type: 'srl_highway_bilstm', num_layers: 3, hidden_dim: 400, dropout: 0.33, fused: true },
      parser: { arc_dim: 500, relation_dim: 100, dropout: 0.33 },
    },
  },
}
