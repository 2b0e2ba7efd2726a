# Pictures that are not PNG. graben init hands them over to this, and so needs no library for them.
EXTRA_TOOLS += to-png
$(BUILD)/bin/graben-to-png: private LIBRARIES += -lGraphicsMagick -ltiff
$(BUILD)/obj/tools/graben-to-png.o $(BUILD)/lint/tools/graben-to-png.c.ok: private LANGUAGE += \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I GraphicsMagick))
