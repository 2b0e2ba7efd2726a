# Releases, and worlds of other seeds.
.PHONY: publishable publish seeds
$(call writes,current published seeds.png seeds/. state/seeds.listed)

# What a target stands for: the files of a goal, an export's folder, or else itself.
files_of = $(or $(files.$1),$1)

publishable: world $(published_targets) ; $(if $(dry_run),,@:)
publish: publishable
	$(call plans,published/)@"$$GRABEN" publish $(QUIET) @state/publish.args --settings state/settings.txt \
		$(foreach target,world $(published_targets),$(call files_of,$(target)))

seeds:
	@$(MAKE) -f state/seeds.mk
