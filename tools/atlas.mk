# Maps with letters on them, which FreeType draws.
LETTERED_TOOLS := atlas section
LETTERED_SOURCES := $(addprefix lib/draw/map/,lettering.c markers.c ornaments.c) lib/cli/inputs/fonts.c
ATLAS_SOURCES := $(wildcard tools/atlas/*.c)
EXTRA_TOOLS += $(LETTERED_TOOLS)
EXTRA_SOURCES += $(LETTERED_SOURCES) $(ATLAS_SOURCES)
$(LETTERED_TOOLS:%=$(BUILD)/bin/graben-%): $(call objects,$(LETTERED_SOURCES))
$(LETTERED_TOOLS:%=$(BUILD)/bin/graben-%): private LIBRARIES += -lfreetype
$(BUILD)/bin/graben-atlas: $(call objects,$(ATLAS_SOURCES))
$(BUILD)/obj/lib/draw/map/lettering.o $(BUILD)/lint/lib/draw/map/lettering.c.ok: private LANGUAGE += \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I freetype2))
