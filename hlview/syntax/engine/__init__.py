"""Spans, kinds, blocks and the rule runner, which every scanner shares."""
