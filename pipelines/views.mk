# Perspective pictures from the cameras of planet.json.
.PHONY: views
views: $(views:%=views/%.png) ; $(if $(dry_run),,@:)

$(foreach view,$(views),$(call product,views/$(view).png,view,,@state/view-$(view).args --in .))
$(views:%=views/%.png): $(ground) $(scattered)
