# make lint [ONLY="PATH..."] checks the sources, by default all, or those whose paths start so.
# A stamp for each file makes a second run check only what changed.
LINT := $(BUILD)/lint
linted = $(filter $(addsuffix %,$(or $(ONLY),. lib man tests tools fixtures pipelines)),$(wildcard $1))
SOURCE_FOLDERS := lib tools $(filter-out tests/web,$(patsubst %/.,%,$(wildcard tests/*/.)))
# The sample includes installed headers, and the tests of the installation compile it.
LINT_C := $(filter-out tools/install/%,$(call linted,$(call below,$(SOURCE_FOLDERS),*.c)))
LINT_HEADERS := $(call linted,$(call below,$(SOURCE_FOLDERS),*.h))
LINT_SHELL := $(call linted,.ci/run tests/run tests/support/bin/jq $(foreach kind,sh bash bats,$(call below,$(SOURCE_FOLDERS) fixtures pipelines,*.$(kind))))
LINT_PYTHON := $(call linted,tests/*.py $(call below,$(SOURCE_FOLDERS),*.py))
LINT_SCRIPTS := $(call linted,tests/web/*.js $(call below,$(SOURCE_FOLDERS) pipelines,*.js))
LINT_TYPED := $(filter-out tests/%,$(LINT_SCRIPTS))
LINT_PAGES := $(call linted,man/*.[157])
LINT_TOOLS := $(patsubst tools/%.c,%,$(call linted,tools/*.c))
LINT_STAMPS := $(patsubst %,$(LINT)/%.ok,$(LINT_C) $(LINT_SHELL) $(LINT_PAGES)) \
	$(if $(LINT_C)$(LINT_HEADERS),$(LINT)/format.ok) \
	$(LINT_TOOLS:%=$(LINT)/%.manual) $(if $(LINT_PYTHON),$(LINT)/python.ok) \
	$(if $(LINT_SCRIPTS),$(LINT)/eslint.ok) $(if $(LINT_TYPED),$(LINT)/types.ok) $(LINT)/layout.ok \
	$(if $(ONLY),,$(LINT)/options.ok)

.PHONY: lint
lint: $(LINT_STAMPS)
	@echo "lint: $(words $(LINT_STAMPS)) checks are clean"

$(LINT_STAMPS): tests/lint.mk | $(LINT)/packages.stamp
$(LINT)/packages.stamp: $(BUILD)/test-packages.stamp
	@tools/need-packages.sh lint
	@$(stamp)

stamp = mkdir -p $(@D) && touch $@
LINT_FLAGS = $(CPPFLAGS) $(LANGUAGE) -Itests
# The analyser follows only the first paths through each function, which keeps lint quick.
ANALYSER := -Xclang -analyzer-config -Xclang max-nodes=10000

$(LINT)/tests/%: WARNINGS := $(TEST_WARNINGS)
$(LINT)/tests/%: TIDY_FLAGS := --checks=-misc-unused-parameters
$(LINT)/%.c.ok: %.c .clang-tidy
	@mkdir -p $(@D)
	@$(CC) $(LINT_FLAGS) $(WARNINGS) -Werror -fsyntax-only -MMD -MP -MT $@ -MF $@.d $<
	@clang-tidy --quiet $(TIDY_FLAGS) $< -- $(LINT_FLAGS) $(ANALYSER) -fno-caret-diagnostics
	@$(stamp)

# In mid-test, bash goes on past "[ A ] && [ B ]" when A is false, and past any "! COMMAND".
DEAD_ASSERTION := ^ *(! |(\[.*\]|\(\(.*\)\)|(graben|grep|cmp|diff|test|holds) .*) && )
# An && in a substitution or in quotes is an argument's.
WITHOUT_QUOTES := sed -E -e 's/\$$\([^()]*\)//g' -e "s/'[^']*'|\"([^\"\\]|\\\\.)*\"/''/g"
$(LINT_SHELL:%=$(LINT)/%.ok): $(LINT)/%.ok: %
	@shellcheck --external-sources --format=gcc $<
	@$(if $(filter %.bats,$<),! $(WITHOUT_QUOTES) $< | grep -HnE --label=$< '$(DEAD_ASSERTION)' | grep -v '||')
	@$(stamp)

$(LINT_PAGES:%=$(LINT)/%.ok): $(LINT)/%.ok: %
	@mandoc -Tlint -Wwarning $<
	@$(stamp)

$(LINT)/graben.manual: man/graben.1
	@$(stamp)

$(LINT)/graben-%.manual: man/graben-%.1 $(BUILD)/bin/graben-% tools/refresh-man.sh
	@tools/refresh-man.sh --check $(BUILD)/bin $<
	@$(stamp)

$(filter-out $(wildcard man/*),$(LINT_TOOLS:%=man/%.1)):
	@echo "$@ is missing: every tool has a page" >&2 && false

$(LINT)/options.ok: pipelines/options.json $(PROGRAMS) tools/refresh-options.sh
	@tools/refresh-options.sh $(BUILD)/bin | cmp -s - $< || { echo "$<: it is out of date; run make man" >&2; false; }
	@$(stamp)

$(LINT)/python.ok: $(LINT_PYTHON)
	@pyflakes3 $(LINT_PYTHON)
	@MYPYPATH=tests/bench:tests/shell mypy --explicit-package-bases --disallow-untyped-defs --ignore-missing-imports --no-error-summary \
		--cache-dir $(LINT)/mypy $(LINT_PYTHON)
	@$(stamp)

$(LINT)/layout.ok: tests/layout.py man/graben-architecture.7 $(call below,lib tools,*.[ch]) $(wildcard pipelines/*.jq)
	@python3 -B $<
	@$(stamp)

# These check many files at once, so a run on only some of them leaves no stamp.
$(LINT)/format.ok: $(LINT_C) $(LINT_HEADERS) .clang-format
	@clang-format --dry-run -Werror $(LINT_C) $(LINT_HEADERS)
	@$(if $(ONLY),,$(stamp))

$(LINT)/eslint.ok: $(LINT_SCRIPTS) tests/web/eslint.config.js | web-packages
	@$(WEB_MODULES)/.bin/eslint --config tests/web/eslint.config.js --max-warnings 0 $(LINT_SCRIPTS)
	@$(if $(ONLY),,$(stamp))

$(LINT)/types.ok: $(LINT_TYPED) | web-packages
	@$(WEB_MODULES)/.bin/tsc --allowJs --checkJs --noEmit --strict --skipLibCheck --target es2023 \
		--module preserve --lib es2023,dom,dom.iterable $(LINT_TYPED)
	@$(if $(ONLY),,$(stamp))

-include $(wildcard $(LINT_C:%=$(LINT)/%.ok.d))
