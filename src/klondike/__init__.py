"""The odds of Klondike solitaire, regenerated with one command and checked deal by deal.

The public interface is the `klondike` command, the config and the records. Every module whose
name starts with an underscore is private, and may change in any release.
"""
