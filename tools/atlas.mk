# Maps with letters on them, which FreeType draws. The atlas projects them through PROJ.
LETTERED_TOOLS := atlas section
LETTERED_SOURCES := $(addprefix lib/draw/map/,lettering.c markers.c ornaments.c scale_bar.c) lib/cli/inputs/fonts.c
ATLAS_SOURCES := $(wildcard tools/atlas/*.c) $(addprefix lib/draw/map/,graticule.c keys.c projection.c reproject.c)
EXTRA_TOOLS += $(LETTERED_TOOLS)
EXTRA_SOURCES += $(LETTERED_SOURCES) $(ATLAS_SOURCES)
$(LETTERED_TOOLS:%=$(BUILD)/bin/graben-%): $(call objects,$(LETTERED_SOURCES))
$(LETTERED_TOOLS:%=$(BUILD)/bin/graben-%): private LIBRARIES += -lfreetype
$(BUILD)/bin/graben-atlas: $(call objects,$(ATLAS_SOURCES))
$(BUILD)/bin/graben-atlas: private LIBRARIES += -lproj
$(foreach name,lettering projection,$(BUILD)/obj/lib/draw/map/$(name).o $(BUILD)/lint/lib/draw/map/$(name).c.ok): private LANGUAGE += \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I freetype2 proj))
