# The motion model on labelled clips. FILTERS_BEFORE makes other cases of them.

build/kit/motion-score: tests/motion/score.c
	@mkdir -p $(@D)
	$(CC) -O2 $(WARNINGS) -o $@ $<

kit: build/kit/motion-score

bench-motion: $(if $(KIT),,kit)
	@tests/motion/bench.sh $(KIT_DIR) '$(CLIPS)' '$(FILTERS_BEFORE)'

bench-cameras: $(if $(KIT),,kit)
	@tests/bench/cameras.sh $(KIT_DIR) $(or $(CAMERAS),8 32 64)

.PHONY: bench-motion bench-cameras
