"""The experiments of the two papers that netsieve implements, beside their published figures."""
