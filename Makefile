PROFILE ?= release
export PROFILE

.PHONY: stage
stage:
	@scripts/stage
