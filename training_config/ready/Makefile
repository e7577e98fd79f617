# Makes the ready models' archives. Run it again to go on where it stopped.
# docs/distillation.md describes the stages and the data that they need.

# A model of the small kind. Both English models begin with its weights.
START ?= srl://en
# An archive to train on from, in place of the large model's first two stages.
LARGE ?=
# The same for the Spanish model.
SPANISH ?=
TEXT ?= data/text
HELD_OUT ?= data/ewt/en_ewt-dev.conll05 data/ewt/en_ewt-test.conll05 'data/masc/*.conll05'
TEACHING ?= --skip-ids masc/
MULTILINGUAL ?= sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
here := $(dir $(lastword $(MAKEFILE_LIST)))
CONFIG ?= $(here)english.jsonnet
SPANISH_CONFIG ?= $(here)spanish.jsonnet
ALLENNLP ?= allennlp

teach = $(ALLENNLP) srl-teach $(1) $(TEXT) data/$(@F)

# An interrupted run writes an archive too, so only a finished one is moved out of its folder.
define train
SRL_STAGE=$(stage) SRL_ARCHIVE=$(2) $(ALLENNLP) train $(1) -s runs/$(stage) $(how)
mv runs/$(stage)/model.tar.gz $@
rm -f runs/$(stage)/*_state_*.th
endef
stage = $(@F:.tar.gz=)
how = $(if $(wildcard runs/$(stage)/model_state_*.th),--recover,--force)

.PHONY: english
english: en-large.tar.gz en.tar.gz

runs/examples:
	$(call teach,$(START)) --examples data/frames/examples.jsonl --max-words 0
	mkdir -p runs && touch $@

runs/large_1.tar.gz: runs/examples
	$(call train,$(CONFIG),$(START))

runs/large_2.tar.gz: runs/large_1.tar.gz
	$(call train,$(CONFIG),$<)

runs/large_3.tar.gz: $(if $(LARGE),,runs/large_2.tar.gz) runs/examples
	$(call train,$(CONFIG),$(or $(LARGE),$<))

runs/large_4.tar.gz: runs/large_3.tar.gz
	$(call train,$(CONFIG),$<)

en-large.tar.gz: runs/large_4.tar.gz
	$(ALLENNLP) srl-compact $< $@

runs/teacher.tar.gz: en-large.tar.gz
	$(ALLENNLP) srl-ensemble $< $(START) --weights 3 2 --output-file $@

runs/lessons: runs/teacher.tar.gz
	$(call teach,$<) $(addprefix --held-out ,$(HELD_OUT)) $(TEACHING)
	touch $@

runs/small.tar.gz: runs/lessons runs/examples
	$(call train,$(CONFIG),$(START))

en.tar.gz: runs/small.tar.gz
	$(ALLENNLP) srl-compact $< $@ --average-with $(START)

runs/spanish_encoder/tokenizer.json:
	rm -rf $(@D)
	$(ALLENNLP) srl-trim $(MULTILINGUAL) data/ancora/es_ancora-train.conll05 $(@D) --language es

runs/spanish_1.tar.gz: runs/spanish_encoder/tokenizer.json
	$(call train,$(SPANISH_CONFIG))

runs/spanish_2.tar.gz: runs/spanish_1.tar.gz
	$(call train,$(SPANISH_CONFIG),$<)

runs/spanish_mean.tar.gz: runs/spanish_2.tar.gz
	$(ALLENNLP) srl-compact $< $@ --average-with runs/spanish_1.tar.gz

runs/spanish_3.tar.gz: $(if $(SPANISH),,runs/spanish_mean.tar.gz)
	$(call train,$(SPANISH_CONFIG),$(or $(SPANISH),$<))

es.tar.gz: runs/spanish_3.tar.gz
	$(ALLENNLP) srl-compact $< $@ --average-with $(or $(SPANISH),runs/spanish_mean.tar.gz)
