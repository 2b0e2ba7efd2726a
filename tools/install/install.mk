# make install, uninstall, dist and deb, which graben-install(7) describes.
PREFIX ?= /usr/local
VERSION = $(shell sed -n 's/.*GRABEN_VERSION "\(.*\)"/\1/p' lib/cli/tool.h)

# As with a world's folders, neither Make nor a shell reads these names as code.
override GRABEN_PREFIX := $(value PREFIX)
override GRABEN_DESTDIR := $(value DESTDIR)
export GRABEN_PREFIX GRABEN_DESTDIR
unexport PREFIX DESTDIR

# A game gets only what reads finished ground, in code that can go into an engine's plug-in.
READER_OBJECTS := $(call objects,$(call below,lib/base lib/grid lib/mosaic,*.c))
READER := $(BUILD)/lib/libgraben-reader.a
$(READER_OBJECTS): LANGUAGE += -fPIC -fno-semantic-interposition
PASS_LIBRARY := $(BUILD)/lib/libgraben-pass.a
$(READER): $(READER_OBJECTS)
$(PASS_LIBRARY): $(call objects,$(wildcard lib/cli/*.c))
$(READER) $(PASS_LIBRARY):
	$(archive)

# $(call installer,ACTION,FILE...)
installer = @VERSION='$(VERSION)' GOALS='$(WORLD_GOALS)' tools/install/$1.sh '$(BUILD)' $(2:$(BUILD)/%=%)
INSTALLED := $(PROGRAMS) $(SHARED) $(STUDIO_PAGE)

.PHONY: install install-core uninstall dist deb
install: all $(READER) $(PASS_LIBRARY)
	$(call installer,install,$(INSTALLED))

install-core: core $(READER) $(PASS_LIBRARY)
	$(call installer,install,$(CORE_PROGRAMS) $(SHARED))

uninstall:
	$(call installer,uninstall)

deb: all $(READER) $(PASS_LIBRARY)
	$(call installer,deb,$(INSTALLED))

dist:
	$(call installer,dist)
