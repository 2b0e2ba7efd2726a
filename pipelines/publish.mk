# Releases, and worlds of other seeds.
.PHONY: publishable publish seeds
$(call writes,current published seeds.png seeds/. state/seeds.listed)

# What a target stands for: an export's folder, the files that graben make found behind a phony
# target, or else itself.
files_behind = $(filter-out state/%,$(patsubst $1=%,%,$(filter $1=%,$(file <state/products.memo))))
files_of = $(if $(realpath $1/files.txt),$1,$(or $(call files_behind,$1),$1))

publishable: world $(published_targets) ; $(if $(dry_run),,@:)
publish: publishable
	$(call plans,published/)@"$$GRABEN" publish $(QUIET) @state/publish.args --settings state/settings.txt \
		$(call files_behind,world) $(foreach target,$(published_targets),$(call files_of,$(target)))

seeds:
	@$(MAKE) -f state/seeds.mk
