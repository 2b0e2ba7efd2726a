# Perspective pictures from the cameras of planet.json.
$(call goal,views,$(views:%=views/%.png))
views: ; $(if $(dry_run),,@:)

$(foreach view,$(views),$(call product,views/$(view).png,view,,@state/view-$(view).args --in .))
$(views:%=views/%.png): $(ground) $(scattered)
