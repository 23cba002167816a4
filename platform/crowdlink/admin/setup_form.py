"""The form behind the project page's steps: columns, instructions, and the design."""

from typing import Any

from django import forms
from django.db import transaction

from crowdlink.admin.column_choices import RULE_CHOICES, chosen_guide, rule_of, type_choices
from crowdlink.admin.forms import changes_in, remember_what_was_shown
from labeling.hits.kinds import KINDS, goal_of
from labeling.items.imports.columns import FIXED_AT_IMPORT, role_choices, set_roles
from labeling.models import Item, Project
from labeling.projects import life
from labeling.projects.column_types import suggested_for
from labeling.projects.frames.items import guide_of, roles_of
from labeling.projects.item_counts import source_names

DESIGN_FIELDS = ("design", "first_order", "hit_size", "hits_per_item", "workers_per_hit", "budget", "target_quality")
SETTINGS = ("name", "question", "instructions", *DESIGN_FIELDS, "train_after")


class DesignForm(forms.ModelForm):
    """It works on its own copy of the project, which holds what was typed and is never saved."""

    class Meta:
        model = Project
        fields: tuple[str, ...] = DESIGN_FIELDS
        labels = {
            "design": "Which questions to ask",
            "budget": "Budget, in answers",
            "name": "Project name",
            "first_order": "Workers correct an order that comes from",
        }
        help_texts = {
            "hit_size": "A HIT is one small task. About 10 items suit most screens.",
            "hits_per_item": "How many HITs each item appears in.",
            "workers_per_hit": "How many different people answer each HIT. The adaptive design asks at most this many.",
            "budget": "Never exceeded. Leave it blank for no limit.",
            "target_quality": "Stop at this estimate, such as 0.95. Blank goes on until little doubt is left.",
        }
        widgets = {
            "design": forms.RadioSelect,
            "first_order": forms.RadioSelect,
            "name": forms.TextInput({"dir": "auto"}),
            "question": forms.TextInput({"dir": "auto"}),
            "instructions": forms.Textarea({"rows": 5, "dir": "auto"}),
        }

    def __init__(self, project: Project, data: Any = None) -> None:
        super().__init__(data, instance=Project.objects.get(pk=project.pk))
        self.project = project
        for name in {name for kind in KINDS.values() for name in kind.settings} - set(KINDS[project.kind].settings):
            del self.fields[name]
        for name in life.fixed_settings(project) & set(self.fields):
            self.fields[name].disabled = True

    def design_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in (*DESIGN_FIELDS, "train_after") if name in self.fields]


class SetupForm(DesignForm):
    class Meta(DesignForm.Meta):
        fields = SETTINGS

    def __init__(self, project: Project, data: Any = None) -> None:
        super().__init__(project, data)
        self.fields["question"].widget.attrs["placeholder"] = KINDS[project.kind].question
        self.fields["train_after"].label = "First results after"
        self.roles = roles_of(project) if goal_of(project).has_column_roles else {}
        self.guide, suggested = guide_of(project, strict=False), suggested_for(project)
        for place, (column, role) in enumerate(self.roles.items()):
            for name, offered, chosen in (
                ("type", type_choices(suggested.get(column)), self.guide.column_types.get(column, "")),
                ("rule", RULE_CHOICES, rule_of(self.guide, column)),
            ):
                widget = forms.Select({"aria-label": f"The {name} of {column}"})
                self.fields[f"{name}_{place}"] = forms.ChoiceField(
                    choices=list(offered.items()), initial=chosen, required=False, widget=widget
                )
            choices = [
                (key, label)
                for key, label in role_choices(self.roles, column, role).items()
                if key == role or key not in FIXED_AT_IMPORT
            ]
            self.fields[f"role_{place}"] = forms.ChoiceField(
                label=column, choices=choices, initial=role, required=False, disabled=role in FIXED_AT_IMPORT
            )
        if sources := source_names(project):
            self.fields["duplicate_free_sources"] = forms.MultipleChoiceField(
                label="Sources that have no duplicates",
                help_text="Tick a source only if no two of its items are the same thing. They will never be merged.",
                choices=[(source, source) for source in sorted(sources | set(project.duplicate_free_sources))],
                initial=project.duplicate_free_sources,
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )
        if project.state != Project.State.DRAFT and "hits_per_item" in self.fields:
            # The adaptive design never reads it.
            self.fields["hits_per_item"].disabled = True
        remember_what_was_shown(self)

    def clean(self) -> None:
        """A tab from before the launch still sends the fields that are now fixed."""
        for name in DESIGN_FIELDS:
            if name in self.data and name in self.fields and self.fields[name].disabled:
                shown = self.data.get(self.add_initial_prefix(name), str(self.initial[name]))
                if self.data[name] not in (shown, str(self.initial[name])):
                    self.add_error(name, "The HITs are made, so this can no longer change.")

    def columns(self) -> list[tuple[forms.BoundField | str, ...]]:
        """Each column's fields, and an example of its cells."""
        items = Item.visible(self.project).values_list("data", flat=True)
        rows = [*items.order_by("number")[:30], *items.order_by("-number")[:30]]
        return [
            (
                *(self[f"{name}_{place}"] for name in ("role", "type", "rule")),
                next((row[column][:200] for row in rows if row.get(column)), ""),
            )
            for place, column in enumerate(self.roles)
        ]

    @transaction.atomic
    def apply(self) -> None:
        given = changes_in(self)
        settings = {name: given[name] for name in given if not name.startswith(("role_", "type_", "rule_"))}
        if self.roles:
            places, guide = dict(enumerate(self.roles)).items(), self.guide
            types = {column: given.get(f"type_{at}", guide.column_types.get(column, "")) for at, column in places}
            rules = {column: given.get(f"rule_{at}", rule_of(guide, column)) for at, column in places}
            settings |= chosen_guide(types, rules).as_json()
        life.update_project(self.project, **settings)
        if roles := {column: role for place, column in enumerate(self.roles) if (role := given.get(f"role_{place}"))}:
            set_roles(self.project, roles)
