import django.contrib.auth.models
import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import labeling.secrets
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('auth', '0012_alter_user_first_name_max_length'),
    ]

    operations = [
        migrations.CreateModel(
            name='Project',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('kind', models.CharField(choices=[('clustering', 'Group records or pages that are the same thing'), ('rank5', 'Rank up to 5 candidates for each query'), ('rank10', 'Rate and rank up to 10 candidates for each query')], default='clustering', max_length=20)),
                ('design', models.CharField(choices=[('adaptive', 'Adaptive: ask only what is in doubt'), ('random', 'Random: ask about everything equally')], default='adaptive', max_length=20)),
                ('question', models.CharField(blank=True, help_text='Stands above each HIT. Leave it blank for the usual wording.', max_length=300)),
                ('instructions', models.TextField(blank=True, help_text='Plain text that workers read before their first HIT.', max_length=20000)),
                ('hit_size', models.PositiveSmallIntegerField(default=10, validators=[django.core.validators.MinValueValidator(2), django.core.validators.MaxValueValidator(50)], verbose_name='items per HIT (n)')),
                ('hits_per_item', models.PositiveSmallIntegerField(default=5, help_text='For the random design only.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(100)], verbose_name='HITs per item (V)')),
                ('workers_per_hit', models.PositiveSmallIntegerField(default=5, help_text='The adaptive design asks at most this many.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(1000)], verbose_name='workers per HIT (R)')),
                ('first_order', models.CharField(choices=[('own', "The worker's own ratings, in one sitting"), ('crowd', "The crowd's ratings, in a second HIT")], default='own', max_length=10, verbose_name="Rank-10's order to correct")),
                ('budget', models.PositiveIntegerField(blank=True, help_text='The most answers to pay for.', null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(1000000000)])),
                ('target_quality', models.FloatField(blank=True, help_text='The adaptive design stops once its estimate of quality reaches this, such as 0.95.', null=True, validators=[django.core.validators.MinValueValidator(0.5), django.core.validators.MaxValueValidator(1)])),
                ('train_after', models.PositiveIntegerField(blank=True, help_text='Answers before the first results. Blank means a fifth of those planned.', null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(1000000000)])),
                ('duplicate_free_sources', models.JSONField(blank=True, default=list, help_text='Sources in which no two items are the same thing.')),
                ('seed', models.PositiveIntegerField(default=0)),
                ('state', models.CharField(choices=[('draft', 'Draft'), ('open', 'Open'), ('paused', 'Paused'), ('finished', 'Finished')], default='draft', editable=False, max_length=10)),
                ('key', models.CharField(default=labeling.secrets.new_link_key, editable=False, max_length=32, unique=True)),
                ('columns', models.JSONField(default=list, editable=False)),
                ('item_count', models.PositiveIntegerField(default=0, editable=False)),
                ('planned_items', models.PositiveIntegerField(default=0, editable=False)),
                ('planned_answers', models.PositiveBigIntegerField(default=0, editable=False)),
                ('planning_done', models.BooleanField(default=False, editable=False)),
                ('closed', models.BooleanField(default=False, editable=False)),
                ('spent', models.PositiveIntegerField(default=0, editable=False)),
                ('revision', models.PositiveIntegerField(default=0, editable=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('launched_at', models.DateTimeField(editable=False, null=True)),
                ('finished_at', models.DateTimeField(editable=False, null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Pulse',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('seen_at', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='User',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('is_superuser', models.BooleanField(default=False, help_text='Designates that this user has all permissions without explicitly assigning them.', verbose_name='superuser status')),
                ('username', models.CharField(error_messages={'unique': 'A user with that username already exists.'}, help_text='Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.', max_length=150, unique=True, validators=[django.contrib.auth.validators.UnicodeUsernameValidator()], verbose_name='username')),
                ('first_name', models.CharField(blank=True, max_length=150, verbose_name='first name')),
                ('last_name', models.CharField(blank=True, max_length=150, verbose_name='last name')),
                ('email', models.EmailField(blank=True, max_length=254, verbose_name='email address')),
                ('is_staff', models.BooleanField(default=False, help_text='Designates whether the user can log into this admin site.', verbose_name='staff status')),
                ('is_active', models.BooleanField(default=True, help_text='Designates whether this user should be treated as active. Unselect this instead of deleting accounts.', verbose_name='active')),
                ('date_joined', models.DateTimeField(default=django.utils.timezone.now, verbose_name='date joined')),
                ('groups', models.ManyToManyField(blank=True, help_text='The groups this user belongs to. A user will get all permissions granted to each of their groups.', related_name='user_set', related_query_name='user', to='auth.group', verbose_name='groups')),
                ('user_permissions', models.ManyToManyField(blank=True, help_text='Specific permissions for this user.', related_name='user_set', related_query_name='user', to='auth.permission', verbose_name='user permissions')),
            ],
            options={
                'verbose_name': 'user',
                'verbose_name_plural': 'users',
                'abstract': False,
            },
            managers=[
                ('objects', django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name='ApiToken',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(blank=True, max_length=100)),
                ('digest', models.CharField(editable=False, max_length=64, unique=True)),
                ('prefix', models.CharField(editable=False, max_length=8)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('revoked_at', models.DateTimeField(editable=False, null=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tokens', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'verbose_name': 'API token',
            },
        ),
        migrations.CreateModel(
            name='Hit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('step', models.CharField(choices=[('group', 'Group'), ('rank', 'Rank'), ('rate+order', 'Rate And Order'), ('rate', 'Rate'), ('order', 'Order')], max_length=12)),
                ('purpose', models.CharField(choices=[('work', 'Work'), ('gold', 'Gold'), ('tutorial', 'Tutorial'), ('qualification', 'Qualification')], default='work', max_length=15)),
                ('items', models.JSONField()),
                ('slots', models.PositiveSmallIntegerField()),
                ('taken', models.PositiveSmallIntegerField(default=0)),
                ('skips', models.PositiveIntegerField(default=0)),
                ('set_aside', models.BooleanField(default=False)),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='hits', to='crowdlink_labeling.project')),
            ],
            options={
                'verbose_name': 'HIT',
            },
        ),
        migrations.CreateModel(
            name='StoredFile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(max_length=50)),
                ('name', models.TextField(blank=True)),
                ('size', models.PositiveBigIntegerField(default=0)),
                ('kept', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='files', to='crowdlink_labeling.project')),
            ],
        ),
        migrations.CreateModel(
            name='Chunk',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('data', models.BinaryField()),
                ('file', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='chunks', to='crowdlink_labeling.storedfile')),
            ],
        ),
        migrations.CreateModel(
            name='Worker',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200, verbose_name='id')),
                ('token_digest', models.CharField(editable=False, max_length=64, unique=True)),
                ('simulated', models.BooleanField(default=False)),
                ('paused', models.BooleanField(default=False, editable=False)),
                ('answers', models.PositiveIntegerField(default=0, editable=False)),
                ('counted', models.PositiveIntegerField(default=0, editable=False)),
                ('cursor', models.PositiveBigIntegerField(default=0, editable=False)),
                ('joined_at', models.DateTimeField(auto_now_add=True)),
                ('answered_at', models.DateTimeField(editable=False, null=True)),
                ('idle_at', models.DateTimeField(editable=False, null=True)),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='workers', to='crowdlink_labeling.project')),
            ],
        ),
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('status', models.CharField(choices=[('leased', 'Leased'), ('expired', 'Expired'), ('skipped', 'Skipped'), ('counted', 'Counted'), ('late', 'Late'), ('excluded', 'Excluded')], default='leased', max_length=10)),
                ('shown', models.JSONField()),
                ('answer', models.JSONField(null=True)),
                ('credited', models.BooleanField(default=False)),
                ('leased_at', models.DateTimeField()),
                ('expires_at', models.DateTimeField()),
                ('answered_at', models.DateTimeField(null=True)),
                ('hit', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='crowdlink_labeling.hit')),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='crowdlink_labeling.project')),
                ('worker', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='crowdlink_labeling.worker')),
            ],
        ),
        migrations.CreateModel(
            name='Membership',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(choices=[('owner', 'Owner'), ('reviewer', 'Reviewer'), ('viewer', 'Viewer')], max_length=10)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to='crowdlink_labeling.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'user'), name='one_role_per_member')],
            },
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=50)),
                ('lane', models.CharField(choices=[('quick', 'Quick'), ('slow', 'Slow'), ('network', 'Network')], max_length=10)),
                ('serial', models.BooleanField(default=True)),
                ('params', models.JSONField(default=dict)),
                ('state', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed')], default='queued', max_length=10)),
                ('progress', models.FloatField(default=0)),
                ('message', models.TextField(blank=True)),
                ('error', models.TextField(blank=True)),
                ('result', models.JSONField(default=dict)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('max_attempts', models.PositiveSmallIntegerField(default=3)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('not_before', models.DateTimeField(default=django.utils.timezone.now)),
                ('sent_at', models.DateTimeField(null=True)),
                ('heartbeat_at', models.DateTimeField(null=True)),
                ('finished_at', models.DateTimeField(null=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='crowdlink_labeling.project')),
            ],
            options={
                'indexes': [models.Index(fields=['state', 'lane'], name='jobs_by_state')],
                'constraints': [models.UniqueConstraint(condition=models.Q(('serial', True), ('state', 'running')), fields=('project', 'lane'), name='one_serial_job_per_lane')],
            },
        ),
        migrations.CreateModel(
            name='Item',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('external_id', models.TextField()),
                ('block', models.TextField(blank=True)),
                ('data', models.JSONField()),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='crowdlink_labeling.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'number'), name='one_item_per_number')],
            },
        ),
        migrations.AddIndex(
            model_name='hit',
            index=models.Index(condition=models.Q(('set_aside', False), ('taken__lt', models.F('slots'))), fields=['project', 'id'], name='hits_with_a_free_slot'),
        ),
        migrations.AddIndex(
            model_name='hit',
            index=models.Index(condition=models.Q(('set_aside', True)), fields=['project'], name='hits_set_aside'),
        ),
        migrations.AddIndex(
            model_name='hit',
            index=models.Index(fields=['project', 'purpose'], name='hits_by_purpose'),
        ),
        migrations.AddConstraint(
            model_name='hit',
            constraint=models.CheckConstraint(condition=models.Q(('taken__lte', models.F('slots'))), name='no_more_than_slots'),
        ),
        migrations.AddConstraint(
            model_name='worker',
            constraint=models.UniqueConstraint(fields=('project', 'name'), name='one_worker_per_id'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(condition=models.Q(('status', 'leased')), fields=['project', 'expires_at'], name='leases'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(fields=['project', 'id'], name='assignments_by_project'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(fields=('hit', 'worker'), name='one_turn_per_hit_and_worker'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(condition=models.Q(('status', 'leased')), fields=('worker',), name='one_lease_per_worker'),
        ),
    ]
