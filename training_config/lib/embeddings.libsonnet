// Ways to turn words into vectors. Join several with +.
local env = import 'env.libsonnet';
local fasttext_address = 'https://dl.fbaipublicfiles.com/fasttext/vectors-crawl/cc.%s.300.vec.gz';
local elmo_stem = env(
  'SRL_ELMO',
  'https://allennlp.s3.amazonaws.com/models/elmo/2x4096_512_2048cnn_2xhighway/elmo_2x4096_512_2048cnn_2xhighway'
);

{
  // Word vectors that start at random.
  learned(dim):: {
    indexers+: { words: { type: 'single_id', lowercase_tokens: true } },
    embedders+: { words: { type: 'embedding', embedding_dim: dim } },
  },

  // Word vectors from a text file. Its first `kept` words are known even if training lacks them.
  static(file, dim, kept=100000, lowercase=true):: {
    indexers+: { words: { type: if lowercase then 'srl_lowercase_first' else 'single_id' } },
    embedders+: { words: { type: 'srl_word_vectors', embedding_dim: dim, pretrained_file: file } },
    vocabulary+: {
      pretrained_files: { tokens: file },
      min_pretrained_embeddings: { tokens: kept },
      only_include_pretrained_words: true,
    },
  },

  fasttext(language):: self.static(env('SRL_VECTORS', fasttext_address % language), 300),
  glove:: self.static(env('SRL_VECTORS', '(https://nlp.stanford.edu/data/glove.6B.zip)#glove.6B.100d.txt'), 100),

  // Frozen contextual vectors, which Chen et al. add to fastText's.
  elmo:: {
    indexers+: { elmo: { type: 'elmo_characters' } },
    contextual+: {
      elmo: {
        type: 'srl_elmo',
        options_file: elmo_stem + '_options.json',
        weight_file: elmo_stem + '_weights.hdf5',
      },
    },
  },
  bert:: self.frozen(env('SRL_ENCODER', 'google-bert/bert-base-cased')),

  // The mean of a word's pieces, in a Hugging Face encoder's last layers. No GCN or ImpHDP parser sees it.
  frozen(name, mixed_layers=1):: {
    indexers+: { pieces: { type: 'srl_wordpieces', model_name: name } },
    contextual+: {
      pieces: {
        type: 'srl_pretrained_encoder',
        model_name: name,
        fine_tune: false,
        pooling: 'mean',
        mixed_layers: mixed_layers,
      },
    },
  },

  // A Hugging Face encoder, by its name or folder.
  encoder(name, options={}):: {
    indexers+: { pieces: { type: 'srl_wordpieces', model_name: name } },
    embedders+: { pieces: { type: 'srl_pretrained_encoder', model_name: name } + options },
  },

  minilm:: self.encoder(env('SRL_ENCODER', 'sentence-transformers/all-MiniLM-L6-v2')),

  // The lower half of e5-small-v2, which is as large as MiniLM.
  // Its training sentences are short, and it misses predicates in much longer windows.
  half_e5:: self.encoder('intfloat/e5-small-v2', { layers: 6, word_dropout: 0.06 })
            + { indexers+: { pieces+: { max_length: 128 } } },

  // The same, told each word's case, which e5 ignores, and spared emoji, which it has never seen.
  half_e5_with_case:: self.half_e5 + {
    indexers+: { pieces+: { letter_case: true, hide_emoji: true } },
    embedders+: { pieces+: { letter_case: true } },
  },

  characters(dim=100, filters=100):: {
    indexers+: { characters: { type: 'srl_characters' } },
    embedders+: { characters: { type: 'srl_character_cnn', character_dim: dim, filters: filters } },
  },

  // Xia et al.'s input: frozen word vectors of unit length, and a character CNN.
  frozen_with_characters(file):: self.static(file, 300, lowercase=false) + self.characters() + {
    embedders+: { words+: { scaling: 'unit_length', trainable: false } },
  },

  // Text files of 300-d vectors. They are fetched and cached unless SRL_VECTORS names a file.
  glove_file:: env('SRL_VECTORS', '(https://nlp.stanford.edu/data/glove.840B.300d.zip)#glove.840B.300d.txt'),
  chinese_vectors_file:: env('SRL_VECTORS', fasttext_address % 'zh'),
  spanish_vectors_file:: env('SRL_VECTORS', fasttext_address % 'es'),
}
