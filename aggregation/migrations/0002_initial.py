import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('crowdlink_aggregation', '0001_initial'),
        ('crowdlink_labeling', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='decision',
            name='project',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='decisions', to='crowdlink_labeling.project'),
        ),
        migrations.AddField(
            model_name='decision',
            name='user',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='run',
            name='project',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='runs', to='crowdlink_labeling.project'),
        ),
        migrations.AddField(
            model_name='queryranking',
            name='run',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='rankings', to='crowdlink_aggregation.run'),
        ),
        migrations.AddField(
            model_name='entity',
            name='run',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='entities', to='crowdlink_aggregation.run'),
        ),
        migrations.AddField(
            model_name='doubtfulpair',
            name='run',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='doubtful_pairs', to='crowdlink_aggregation.run'),
        ),
        migrations.AddField(
            model_name='runtable',
            name='file',
            field=models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='crowdlink_labeling.storedfile'),
        ),
        migrations.AddField(
            model_name='runtable',
            name='run',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tables', to='crowdlink_aggregation.run'),
        ),
        migrations.AddConstraint(
            model_name='run',
            constraint=models.UniqueConstraint(fields=('project', 'version'), name='one_run_per_version'),
        ),
        migrations.AddIndex(
            model_name='queryranking',
            index=models.Index(fields=['run', 'confidence', 'id'], name='rankings_by_confidence'),
        ),
        migrations.AddIndex(
            model_name='entity',
            index=models.Index(fields=['run', 'confidence', 'id'], name='entities_by_confidence'),
        ),
        migrations.AddIndex(
            model_name='entity',
            index=models.Index(fields=['run', 'size', 'id'], name='entities_by_size'),
        ),
        migrations.AddConstraint(
            model_name='entity',
            constraint=models.UniqueConstraint(fields=('run', 'key'), name='one_entity_per_key'),
        ),
    ]
