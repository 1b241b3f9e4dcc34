"""A quality flag in a file of its own that could not be applied stops its variable."""

from strandline.catalog.cf.flags import WORST_KEPT, scale_of
from strandline.catalog.cf.flags_apart import kept_codes
from strandline.catalog.cf.lookup import Unusable
from strandline.catalog.cf.quality import flagged_variables
from strandline.catalog.fields.fields import FieldBuilder
from strandline.catalog.fields.value_checks import redefined
from strandline.catalog.io.raw import RawVariable
from strandline.catalog.records import FileRecord
from strandline.catalog.registry.formula import quoted
from strandline.catalog.registry.recipe import Recipe
from strandline.catalog.settings import choice, listed

_MOST_KINDS_OF_FILE = 50


class SeparateFlags:
    """Looks among the files that gave no values, such as `sst_qc_2001.nc` beside `sst_2001.nc`."""

    def __init__(self, builder: FieldBuilder) -> None:
        self._builder, self._settings = builder, builder.entry.options.settings
        self._worst = WORST_KEPT[choice(self._settings, "quality")]
        # Files that left the same names unread share one key.
        self._kinds: dict[str | None, list[FileRecord]] = {}
        for record in builder.index.files:
            if not (record.blocks or record.is_grid or record.weights):
                self._kinds.setdefault(record.skipped, []).append(record)

    def check(self, variable_id: str, file: int) -> None:
        """Raises `Unusable`. `file` is the number of a record that gives the variable."""
        if not self._kinds or self._builder.entry.role == "static":
            return
        holder, recipe = self._builder.index.records[file], self._builder.recipe(file, variable_id)
        own = self._builder.files.open(holder.stat).variables
        for records in [*self._kinds.values()][:_MOST_KINDS_OF_FILE]:
            others = self._builder.files.open(records[0].stat).variables
            for name, owners in flagged_variables(
                {**others, **own}, listed(self._settings, "ignore")
            ):
                is_unused = name not in own and name not in recipe.inputs
                may_reject = is_unused and max(scale_of(others[name]).possible) > self._worst
                if may_reject and recipe.inputs.keys() & owners:
                    is_kin = holder.family and any(r.family == holder.family for r in records)
                    mend = self._formula(recipe, others[name]) if is_kin else "Merge the two files"
                    raise Unusable(
                        f"{records[0].stat.path} holds {name}, a flag of {recipe.formula} in "
                        f"another file. {mend}, or give --set ignore={name} to keep every value."
                    )

    def _formula(self, recipe: Recipe, flag: RawVariable) -> str:
        codes = kept_codes(flag, self._settings) or "GOOD, CODES"
        source = quoted(recipe.native) if recipe.native else f"({recipe.formula})"
        formula = f"{'-' * (recipe.scale < 0)}where({quoted(flag.name)} in ({codes}), {source})"
        return f"To apply it, give {redefined(recipe, formula)}"
