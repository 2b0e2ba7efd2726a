# GeoTIFF. graben import and graben export hand a TIFF over to these, and so need no TIFF library.
GIS_TOOLS := import-tiff export-tiff gis
GIS_SOURCES := $(wildcard lib/formats/geotiff/*.c)
GIS_FOLDER_SOURCES := $(wildcard tools/gis/*.c)
EXTRA_TOOLS += $(GIS_TOOLS)
EXTRA_SOURCES += $(GIS_SOURCES) $(GIS_FOLDER_SOURCES)
$(GIS_TOOLS:%=$(BUILD)/bin/graben-%): $(call objects,$(GIS_SOURCES))
$(BUILD)/bin/graben-gis: $(call objects,$(GIS_FOLDER_SOURCES))
$(GIS_TOOLS:%=$(BUILD)/bin/graben-%): private LIBRARIES += -lgeotiff -ltiff -lproj
