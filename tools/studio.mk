# The studio. Its pure parts need no libmicrohttpd, so the unit tests reach them.
STUDIO_SOURCES := $(filter-out $(patsubst %,tools/studio/%.c,bitmap guard patch scan),$(wildcard tools/studio/*.c))
STUDIO_PAGE := $(patsubst tools/studio/web/%,$(BUILD)/share/graben/studio/%,$(wildcard tools/studio/web/*)) \
	$(BUILD)/share/graben/studio/options.json
EXTRA_TOOLS += studio
EXTRA_SOURCES += $(STUDIO_SOURCES)
$(BUILD)/bin/graben-studio: $(call objects,$(STUDIO_SOURCES))
$(BUILD)/bin/graben-studio: private LIBRARIES += -lmicrohttpd
all: $(STUDIO_PAGE)
bench: web-packages

$(BUILD)/share/graben/studio/%: tools/studio/web/%
	$(copy)

$(BUILD)/share/graben/studio/options.json: pipelines/options.json
	$(copy)
