"""The sections of a page. Each writes its sentences from the rows of its own tables."""
