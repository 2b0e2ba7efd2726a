# glTF, which libmeshoptimizer compresses.
GLTF_SOURCES := $(wildcard lib/formats/gltf/*.c lib/export/gltf/*.c tools/gltf/*.c)
EXTRA_TOOLS += gltf
EXTRA_SOURCES += $(GLTF_SOURCES)
$(BUILD)/bin/graben-gltf: $(call objects,$(GLTF_SOURCES))
$(BUILD)/bin/graben-gltf: private LIBRARIES += -lmeshoptimizer
