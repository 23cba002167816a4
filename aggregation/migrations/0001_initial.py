from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Decision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('action', models.CharField(choices=[('merge', 'Merge'), ('split', 'Split'), ('confirm', 'Confirm'), ('rank', 'Rank')], max_length=10)),
                ('groups', models.JSONField()),
                ('revision', models.PositiveIntegerField(default=0)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('undone_at', models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='DoubtfulPair',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('left', models.PositiveIntegerField()),
                ('right', models.PositiveIntegerField()),
                ('probability', models.FloatField()),
                ('votes', models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name='Entity',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=40)),
                ('items', models.JSONField()),
                ('votes', models.JSONField(null=True)),
                ('size', models.PositiveIntegerField()),
                ('confidence', models.FloatField()),
                ('name', models.TextField()),
                ('search_text', models.TextField()),
            ],
            options={
                'verbose_name_plural': 'entities',
            },
        ),
        migrations.CreateModel(
            name='QueryRanking',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('query', models.TextField()),
                ('items', models.JSONField()),
                ('scores', models.JSONField()),
                ('votes', models.JSONField(null=True)),
                ('confidence', models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.PositiveIntegerField(null=True)),
                ('answers', models.PositiveIntegerField()),
                ('revision', models.PositiveIntegerField()),
                ('summary', models.JSONField(default=dict)),
                ('report', models.JSONField(default=dict)),
                ('published_at', models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='RunTable',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=20)),
            ],
        ),
    ]
