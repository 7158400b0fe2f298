"""Make the API pages take each parameter's default from the signature.

Griffe reads the first of a docstring's choices as the default, and gives names that share an entry
the default and the type of the first.
"""

import griffe


class SignatureDefaults(griffe.Extension):
    def on_function(self, *, func, **_):
        for section in func.docstring.parsed if func.docstring else ():
            if section.kind is griffe.DocstringSectionKind.parameters:
                annotations = [parameter.annotation for parameter in func.parameters]
                for entry in section.value:
                    parameter = func.parameters[entry.name]
                    entry.value = None if entry.name.startswith("*") else parameter.default
                    if any(entry.annotation is one for one in annotations):
                        entry.annotation = parameter.annotation
