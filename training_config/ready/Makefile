# Makes en-large.tar.gz and en.tar.gz. Run it again to go on where it stopped.
# docs/distillation.md describes the stages and the data that they need.

# A model of the small kind. Both models begin with its weights.
START ?= srl://en
# Either one names an archive to train on from, in place of that model's first stage.
LARGE ?=
SMALL ?=
TEXT ?= data/text
HELD_OUT ?= data/ewt/en_ewt-dev.conll05 data/ewt/en_ewt-test.conll05 'data/masc/*.conll05'
TEACHING ?= --skip-ids masc/
CONFIG ?= $(dir $(lastword $(MAKEFILE_LIST)))english.jsonnet
ALLENNLP ?= allennlp

teach = $(ALLENNLP) srl-teach $(1) $(TEXT) data/$(@F) --examples data/frames/examples.jsonl

# An interrupted run writes an archive too, so only a finished one is moved out of its folder.
define train
SRL_STAGE=$(stage) SRL_ARCHIVE=$(1) $(ALLENNLP) train $(CONFIG) -s runs/$(stage) $(how)
mv runs/$(stage)/model.tar.gz $@
rm -f runs/$(stage)/*_state_*.th
endef
stage = $(@F:.tar.gz=)
how = $(if $(wildcard runs/$(stage)/model_state_*.th),--recover,--force)

.PHONY: all
all: en-large.tar.gz en.tar.gz

runs/examples:
	$(call teach,$(START)) --max-words 0
	mkdir -p runs && touch $@

runs/large_1.tar.gz: runs/examples
	$(call train,$(START))

runs/large_2.tar.gz: $(if $(LARGE),,runs/large_1.tar.gz)
	$(call train,$(or $(LARGE),$<))

en-large.tar.gz: runs/large_2.tar.gz
	$(ALLENNLP) srl-compact $< $@

runs/lessons: en-large.tar.gz
	$(call teach,$<) $(addprefix --held-out ,$(HELD_OUT)) $(TEACHING)
	touch $@

runs/small_1.tar.gz: runs/lessons
	$(call train,$(START))

runs/small_2.tar.gz: $(if $(SMALL),,runs/small_1.tar.gz) runs/examples
	$(call train,$(or $(SMALL),$<))

en.tar.gz: runs/small_2.tar.gz
	$(ALLENNLP) srl-compact $< $@
