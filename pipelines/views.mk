# Perspective pictures from the cameras of planet.json.
.PHONY: views
views: $(views:%=views/%.png) ; @:

$(foreach view,$(views),$(call product,views/$(view).png,view,,@state/view-$(view).args --in .))
$(views:%=views/%.png): $(ground) $(scattered) | views/
views/: ; @mkdir -p $@

$(call retire,$(filter-out $(views:%=views/%.png),$(wildcard $(patsubst state/view-%.args,views/%.png,$(wildcard state/view-*.args)))))
