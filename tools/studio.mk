# The studio. Its pure parts stay in the library, where tests reach them without libmicrohttpd.
STUDIO_SOURCES := $(filter-out $(patsubst %,lib/studio/%.c,canvas guard patch scan),$(wildcard lib/studio/*.c))
STUDIO_PAGE := $(patsubst lib/studio/web/%,$(BUILD)/share/graben/studio/%,$(wildcard lib/studio/web/*))
EXTRA_TOOLS += studio
EXTRA_SOURCES += $(STUDIO_SOURCES)
$(BUILD)/bin/graben-studio: $(call objects,$(STUDIO_SOURCES))
$(BUILD)/bin/graben-studio: private LIBRARIES += -lmicrohttpd
all: $(STUDIO_PAGE)
bench: web-packages

$(BUILD)/share/graben/studio/%: lib/studio/web/%
	$(copy)
