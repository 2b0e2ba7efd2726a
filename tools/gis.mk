# GeoTIFF. graben import and graben export hand a TIFF over to these, and so need no TIFF library.
GIS_TOOLS := import-tiff export-tiff
EXTRA_TOOLS += $(GIS_TOOLS)
EXTRA_SOURCES += $(wildcard lib/geotiff/*.c)
$(GIS_TOOLS:%=$(BUILD)/bin/graben-%): $(call objects,$(wildcard lib/geotiff/*.c))
$(GIS_TOOLS:%=$(BUILD)/bin/graben-%): private LIBRARIES += -lgeotiff -ltiff -lproj
