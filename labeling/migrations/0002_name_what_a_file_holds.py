from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("crowdlink_labeling", "0001_initial")]

    # Only the field's name changes. Its column stays.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("storedfile", "role", "holds"),
                migrations.AlterField("storedfile", "holds", models.CharField(db_column="role", max_length=50)),
            ]
        )
    ]
