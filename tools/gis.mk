# GDAL, OpenEXR and libtiff. graben import and graben export hand over to these tools, and so need none of them.
GIS_TOOLS := import-tiff export-tiff gis locate
GDAL_SOURCES := $(wildcard lib/formats/gdal/*.c)
GEOTIFF_SOURCES := $(wildcard lib/formats/geotiff/*.c)
IMPORT_SOURCES := $(wildcard lib/formats/openexr/*.c) tools/import/place.c
GIS_FOLDER_SOURCES := $(wildcard tools/gis/*.c)
EXTRA_TOOLS += $(GIS_TOOLS)
EXTRA_SOURCES += $(GDAL_SOURCES) $(GEOTIFF_SOURCES) $(IMPORT_SOURCES) $(GIS_FOLDER_SOURCES)
$(GIS_TOOLS:%=$(BUILD)/bin/graben-%): $(call objects,$(GDAL_SOURCES))
$(GIS_TOOLS:%=$(BUILD)/bin/graben-%): private LIBRARIES += -lgdal
$(BUILD)/bin/graben-export-tiff $(BUILD)/bin/graben-gis: $(call objects,$(GEOTIFF_SOURCES))
$(BUILD)/bin/graben-export-tiff $(BUILD)/bin/graben-gis: private LIBRARIES += -lgeotiff -ltiff
$(BUILD)/bin/graben-gis: $(call objects,$(GIS_FOLDER_SOURCES))
$(BUILD)/bin/graben-import-tiff: $(call objects,$(IMPORT_SOURCES))
$(BUILD)/bin/graben-import-tiff: private LIBRARIES += $(filter -L% -lOpenEXRCore%,$(shell pkg-config --libs OpenEXR))
$(BUILD)/obj/tools/gis/% $(BUILD)/lint/tools/gis/% \
$(BUILD)/obj/lib/formats/gdal/% $(BUILD)/lint/lib/formats/gdal/% $(BUILD)/obj/lib/formats/openexr/% $(BUILD)/lint/lib/formats/openexr/%: \
	private LANGUAGE += $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I gdal OpenEXR))
