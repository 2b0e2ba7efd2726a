# Perspective pictures from the cameras of planet.json.
$(call goal,views,$(views:%=views/%.png))
views: ; $(if $(dry_run),,@:)

view_ground := $(if $(coarse.views),--in world.grid --fallback surface.grid,--in .)
$(foreach view,$(views),$(call product,views/$(view).png,view,,@state/view-$(view).args $(view_ground)))
$(views:%=views/%.png): $(if $(coarse.views),world.grid surface.grid,$(ground) $(scattered))
