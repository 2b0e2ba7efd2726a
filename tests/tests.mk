# make test [ONLY="NAME..."] runs each NAME.c under tests/unit and NAME.bats under tests/shell, by
# default all. FOLDER/ stands for the files in it.
UNIT_SOURCES := $(call below,tests/unit,*.c)
CHOSEN_UNITS := $(if $(ONLY),$(filter $(addprefix %/,$(ONLY:=.c)) $(foreach name,$(ONLY),$(if $(filter %/,$(name)),tests/unit/$(name)%)),$(UNIT_SOURCES)),$(UNIT_SOURCES))
TEST_SUPPORT := $(call objects,$(wildcard tests/support/*.c))
TEST_WARNINGS := -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers

.PHONY: test test-programs web-packages
test-programs: all web-packages $(CHOSEN_UNITS:tests/%.c=$(BUILD)/tests/%)
test: test-programs
	@tests/run $(BUILD) $(ONLY)

# make test-cluster builds on a private Slurm cluster, which it starts and stops.
.PHONY: test-cluster
test-cluster: core
	@tools/need-packages.sh cluster
	@tests/cluster/run.sh $(BUILD)

# make test-blender imports the demo's glTF into Blender, and leaves its renders in $(BUILD)/blender.
.PHONY: test-blender
test-blender: all
	@tools/need-packages.sh blender
	@tests/blender/run.sh $(BUILD)

$(BUILD)/test-packages.stamp: $(BUILD)/extra-packages.stamp
	@CC="$(CC)" CPPFLAGS="$(CPPFLAGS)" tools/need-packages.sh test
	@touch $@

# The copy of the lock file says what is installed, whatever the dates.
WEB_MODULES := tests/web/node_modules
web-packages: | $(BUILD)/test-packages.stamp
	@cmp -s tests/web/package-lock.json $(WEB_MODULES)/.installed || { \
		echo "graben: installing the npm packages of tests/web" >&2 && cd tests/web && \
		npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2 && \
		cp package-lock.json node_modules/.installed; }

$(call objects,$(wildcard tests/*/*.c) $(UNIT_SOURCES)): | $(BUILD)/test-packages.stamp
$(BUILD)/obj/tests/%.o: LANGUAGE += -Itests
$(BUILD)/obj/tests/%.o: WARNINGS := $(TEST_WARNINGS)

$(BUILD)/tests/%: LIBRARIES += -lcmocka
$(BUILD)/tests/unit/%: $(BUILD)/obj/tests/unit/%.o $(TEST_SUPPORT) $(ARCHIVES)
	$(link)

# A program looks for share/ beside its own folder.
$(BUILD)/tests/unit/cli/jq: | $(BUILD)/tests/unit/share
$(BUILD)/tests/unit/share:
	@mkdir -p $(@D) && ln -sfn ../../share $@

# make calibrate fits the constants of graben plan to the solver as it now is.
.PHONY: calibrate
calibrate: $(BUILD)/tests/calibrate
	@$<

# make calibrate-terrain measures the real DEMs again, for graben report.
.PHONY: calibrate-terrain
calibrate-terrain: all
	@PATH="$(abspath $(BUILD))/bin:$$PATH" python3 -B tests/calibrate/terrain.py "$${GRABEN_DATA:-../shared/data}" >$(BUILD)/surveys.c
	@cmp -s $(BUILD)/surveys.c lib/measure/judge/surveys.c || cp $(BUILD)/surveys.c lib/measure/judge/

test-programs: $(BUILD)/tests/calibrate
$(BUILD)/tests/calibrate: $(BUILD)/obj/tests/calibrate/plan.o $(TEST_SUPPORT) $(ARCHIVES)
	$(link)

include tests/lint.mk tests/fuzz/fuzz.mk tests/install/install.mk
