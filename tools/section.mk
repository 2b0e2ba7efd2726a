# Sections and plans. tools/atlas.mk gives them their lettering.
SECTION_SOURCES := $(wildcard lib/draw/section/*.c)
EXTRA_SOURCES += $(SECTION_SOURCES)
$(BUILD)/bin/graben-section: $(call objects,$(SECTION_SOURCES))
