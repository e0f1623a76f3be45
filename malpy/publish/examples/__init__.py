"""Examples for any rule set, each played in the model under the rules that it is shown for."""
