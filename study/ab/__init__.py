"""A/B studies: the same agent, with only its perception or rig changed."""
