# The studio. Its pure parts need no libmicrohttpd, so the unit tests reach them.
STUDIO_SOURCES := $(filter-out $(patsubst %,tools/studio/%.c,bitmap guard patch scan),$(wildcard tools/studio/*.c))
STUDIO_PAGE := $(patsubst tools/studio/web/%,$(BUILD)/share/graben/studio/%,$(wildcard tools/studio/web/*)) \
	$(patsubst %,$(BUILD)/share/graben/studio/%.json,options schemas help)
EXTRA_TOOLS += studio
EXTRA_SOURCES += $(STUDIO_SOURCES)
$(BUILD)/bin/graben-studio: $(call objects,$(STUDIO_SOURCES))
$(BUILD)/bin/graben-studio: private LIBRARIES += -lmicrohttpd
all: $(STUDIO_PAGE)
bench: web-packages

$(BUILD)/share/graben/studio/%: tools/studio/web/%
	$(copy)

$(BUILD)/share/graben/studio/options.json: pipelines/options.json
	$(copy)

# The page makes its controls from the schemas that check the files.
schema_of = jq -cn -L pipelines "$$(awk -v main='$2' -f tools/link-jq.awk pipelines/$1.jq)"
$(BUILD)/share/graben/studio/schemas.json: $(wildcard pipelines/*.jq) pipelines/options.json tools/link-jq.awk | $(BUILD)/packages.stamp
	@mkdir -p $(@D) && { $(call schema_of,planet,{planet: planet} + {usual_elevations: usual_elevations}) && $(call schema_of,legend,{legend: legend}) && \
	    $(call schema_of,overlay,{marks: object({marks: list(marks_mark; 0; 255)})}); } >$@.parts
	@jq -cs add $@.parts >$@.tmp && rm $@.parts && mv $@.tmp $@

$(BUILD)/share/graben/studio/help.json: tools/studio/help.jq $(wildcard man/graben-*.1) | $(BUILD)/packages.stamp
	@mkdir -p $(@D) && jq -cnRf $^ >$@.tmp && mv $@.tmp $@
