import django.contrib.auth.models
import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.db.models.expressions
import django.utils.timezone
import labeling.secrets
from decimal import Decimal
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
                ('recruiter', models.CharField(choices=[('open', 'Anyone with the link'), ('invited', 'Only people with a personal invitation'), ('generic', 'A recruiting service, such as CloudResearch'), ('prolific', 'Prolific')], default='open', help_text='Personal invitations work with every choice.', max_length=10, verbose_name='who may join')),
                ('id_parameter', models.CharField(default='participantId', help_text='The part of the link in which the service names the worker.', max_length=50, validators=[django.core.validators.RegexValidator('^[\\w.-]+\\Z', 'Use letters, digits, dots, dashes and underscores.')])),
                ('completion_code', models.CharField(blank=True, help_text='The code that the service expects. Blank gives each worker their own.', max_length=100)),
                ('return_url', models.CharField(blank=True, help_text='Where workers go at the end. {code} and {worker} are filled in.', max_length=1000, validators=[django.core.validators.URLValidator(['http', 'https'])], verbose_name='return URL')),
                ('consent', models.TextField(blank=True, help_text='Plain text that workers must agree to before they join.', max_length=20000)),
                ('hits_per_worker', models.PositiveIntegerField(blank=True, help_text='Blank means no limit.', null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(1000000000)], verbose_name='most HITs per worker')),
                ('workers_per_address', models.PositiveIntegerField(blank=True, help_text='Blank means 1,000, or 100 if they are paid. Invited and Prolific workers do not count.', null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(1000000)], verbose_name='most new workers a day from one network')),
                ('tutorial_hits', models.PositiveSmallIntegerField(default=0, editable=False)),
                ('qualification_hits', models.PositiveSmallIntegerField(default=0, editable=False)),
                ('gold_hits', models.PositiveSmallIntegerField(default=0, editable=False)),
                ('gold_every', models.PositiveSmallIntegerField(default=10, help_text="Among a worker's first nine HITs it is at least one in three.", validators=[django.core.validators.MinValueValidator(2), django.core.validators.MaxValueValidator(1000)], verbose_name='one gold HIT in every')),
                ('pass_mark', models.FloatField(default=0.6, help_text='For the qualification test. Guessing scores 0.5, and a perfect test 1.', validators=[django.core.validators.MinValueValidator(0.5), django.core.validators.MaxValueValidator(1)])),
                ('auto_pause', models.BooleanField(default=True, help_text='When off, they are only flagged.', verbose_name='pause bad workers automatically')),
                ('rate', models.DecimalField(decimal_places=2, default=Decimal('0'), max_digits=6, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1000)], verbose_name='pay per HIT')),
                ('currency', models.CharField(default='USD', max_length=3, validators=[django.core.validators.RegexValidator('^[A-Z]{3}\\Z', 'Give a code of three capitals, such as USD or GBP.')])),
                ('pay_open_link', models.BooleanField(default=False, help_text='Anyone who has the link can then earn.', verbose_name='pay people who use the open link')),
                ('covered_hits', models.PositiveIntegerField(default=0, help_text='Prolific and its like pay a fixed reward. Workers may finish after this many HITs; more is bonus.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(10000)], verbose_name="HITs covered by the service's reward")),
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
                ('deleted', models.BooleanField(default=False, editable=False)),
                ('spent', models.PositiveIntegerField(default=0, editable=False)),
                ('revision', models.PositiveIntegerField(default=0, editable=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('launched_at', models.DateTimeField(editable=False, null=True)),
                ('finished_at', models.DateTimeField(editable=False, null=True)),
            ],
            options={
                'abstract': False,
            },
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
            name='Payout',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('channel', models.CharField(choices=[('file', 'Payout file'), ('prolific', 'Prolific')], max_length=10)),
                ('state', models.CharField(choices=[('preparing', 'Preparing'), ('ready', 'Ready'), ('confirmed', 'Confirmed'), ('cancelled', 'Cancelled')], max_length=10)),
                ('total', models.PositiveBigIntegerField(default=0)),
                ('fees', models.PositiveBigIntegerField(default=0)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('confirmed_at', models.DateTimeField(null=True)),
                ('confirmed_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='payouts', to='crowdlink_labeling.project')),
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
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200, verbose_name='worker')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('used_at', models.DateTimeField(null=True)),
                ('revoked_at', models.DateTimeField(null=True)),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='invitations', to='crowdlink_labeling.project')),
            ],
        ),
        migrations.CreateModel(
            name='Hit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('step', models.CharField(choices=[('group', 'Group'), ('rank', 'Rank'), ('rate+order', 'Rate And Order'), ('rate', 'Rate'), ('order', 'Order')], max_length=12)),
                ('purpose', models.CharField(choices=[('work', 'Work'), ('gold', 'Gold'), ('tutorial', 'Tutorial'), ('qualification', 'Qualification')], default='work', max_length=15)),
                ('items', models.JSONField()),
                ('truth', models.JSONField(null=True)),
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
            name='ReconciliationKey',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(blank=True, max_length=100)),
                ('digest', models.CharField(editable=False, max_length=64, unique=True)),
                ('prefix', models.CharField(editable=False, max_length=8)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reconciliation_keys', to='crowdlink_labeling.project')),
            ],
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
            name='Study',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('external_id', models.CharField(max_length=64)),
                ('sealed_token', models.TextField(editable=False)),
                ('completion_code', models.CharField(max_length=20)),
                ('places', models.PositiveIntegerField()),
                ('reward', models.PositiveIntegerField()),
                ('total', models.PositiveBigIntegerField()),
                ('state', models.CharField(choices=[('draft', 'Draft'), ('recruiting', 'Recruiting'), ('paused', 'Paused'), ('stopped', 'Stopped')], default='draft', max_length=10)),
                ('error', models.TextField(blank=True)),
                ('not_before', models.DateTimeField(default=django.utils.timezone.now)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='studies', to='crowdlink_labeling.project')),
            ],
            options={
                'verbose_name_plural': 'studies',
            },
        ),
        migrations.CreateModel(
            name='Webhook',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.CharField(max_length=2000, verbose_name='URL')),
                ('events', models.JSONField()),
                ('salt', models.CharField(default=labeling.secrets.new_link_key, editable=False, max_length=32)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='webhooks', to='crowdlink_labeling.project')),
            ],
        ),
        migrations.CreateModel(
            name='Worker',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200, verbose_name='id')),
                ('token_digest', models.CharField(editable=False, max_length=64, unique=True)),
                ('simulated', models.BooleanField(default=False)),
                ('answers', models.PositiveIntegerField(default=0, editable=False)),
                ('warm_ups', models.PositiveIntegerField(default=0, editable=False)),
                ('counted', models.PositiveIntegerField(default=0, editable=False)),
                ('skips', models.PositiveIntegerField(default=0, editable=False)),
                ('cursor', models.PositiveBigIntegerField(default=0, editable=False)),
                ('joined_at', models.DateTimeField(auto_now_add=True)),
                ('answered_at', models.DateTimeField(editable=False, null=True)),
                ('idle_at', models.DateTimeField(editable=False, null=True)),
                ('waiting_since', models.DateTimeField(editable=False, null=True)),
                ('finished_at', models.DateTimeField(editable=False, null=True)),
                ('recruiter', models.CharField(choices=[('open', 'Anyone with the link'), ('invited', 'Only people with a personal invitation'), ('generic', 'A recruiting service, such as CloudResearch'), ('prolific', 'Prolific')], default='open', editable=False, max_length=10)),
                ('consented', models.BooleanField(default=False, editable=False)),
                ('address', models.CharField(blank=True, editable=False, max_length=16)),
                ('submission', models.CharField(blank=True, editable=False, max_length=64)),
                ('submission_status', models.CharField(blank=True, editable=False, max_length=30)),
                ('qualified', models.BooleanField(default=False, editable=False)),
                ('paused', models.BooleanField(default=False, editable=False)),
                ('auto_paused', models.BooleanField(default=False, editable=False)),
                ('pause_reason', models.TextField(blank=True, editable=False)),
                ('trusted', models.BooleanField(default=False, editable=False)),
                ('flags', models.JSONField(default=list, editable=False)),
                ('screen_at', models.PositiveIntegerField(default=3, editable=False)),
                ('earned', models.PositiveBigIntegerField(default=0, editable=False)),
                ('priced', models.PositiveIntegerField(default=0, editable=False)),
                ('reward', models.PositiveIntegerField(default=0, editable=False)),
                ('withheld', models.BooleanField(default=False, editable=False)),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='workers', to='crowdlink_labeling.project')),
                ('study', models.ForeignKey(editable=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='workers', to='crowdlink_labeling.study')),
            ],
        ),
        migrations.CreateModel(
            name='Payment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('reward', 'Reward'), ('bonus', 'Bonus')], max_length=10)),
                ('amount', models.PositiveBigIntegerField()),
                ('state', models.CharField(choices=[('proposed', 'Proposed'), ('queued', 'Queued'), ('unknown', 'Unknown'), ('paid', 'Paid'), ('failed', 'Failed')], default='proposed', max_length=10)),
                ('submission', models.CharField(blank=True, max_length=64)),
                ('batch', models.CharField(blank=True, max_length=64)),
                ('error', models.TextField(blank=True)),
                ('payout', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='payments', to='crowdlink_labeling.payout')),
                ('worker', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='payments', to='crowdlink_labeling.worker')),
            ],
        ),
        migrations.CreateModel(
            name='ItemReport',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('item', models.PositiveIntegerField()),
                ('reason', models.CharField(blank=True, max_length=500)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='item_reports', to='crowdlink_labeling.project')),
                ('worker', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='item_reports', to='crowdlink_labeling.worker')),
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
        migrations.AddConstraint(
            model_name='payout',
            constraint=models.UniqueConstraint(condition=models.Q(('state__in', ['preparing', 'ready'])), fields=('project',), name='one_unconfirmed_payout'),
        ),
        migrations.AddConstraint(
            model_name='membership',
            constraint=models.UniqueConstraint(fields=('project', 'user'), name='one_role_per_member'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(fields=['state', 'lane'], name='jobs_by_state'),
        ),
        migrations.AddConstraint(
            model_name='job',
            constraint=models.UniqueConstraint(condition=models.Q(('serial', True), ('state', 'running')), fields=('project', 'lane'), name='one_serial_job_per_lane'),
        ),
        migrations.AddConstraint(
            model_name='item',
            constraint=models.UniqueConstraint(fields=('project', 'number'), name='one_item_per_number'),
        ),
        migrations.AddIndex(
            model_name='invitation',
            index=models.Index(fields=['project', 'id'], name='invitations_by_project'),
        ),
        migrations.AddConstraint(
            model_name='invitation',
            constraint=models.UniqueConstraint(condition=models.Q(('revoked_at', None)), fields=('project', 'name'), name='one_invitation_per_worker'),
        ),
        migrations.AddIndex(
            model_name='hit',
            index=models.Index(models.F('project'), django.db.models.expressions.CombinedExpression(models.F('id'), '+', models.Value(0)), condition=models.Q(('set_aside', False), ('taken__lt', models.F('slots'))), name='hits_with_a_free_slot'),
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
        migrations.AddIndex(
            model_name='worker',
            index=models.Index(fields=['project', 'address'], name='workers_by_address'),
        ),
        migrations.AddConstraint(
            model_name='worker',
            constraint=models.UniqueConstraint(fields=('project', 'name'), name='one_worker_per_id'),
        ),
        migrations.AddConstraint(
            model_name='payment',
            constraint=models.UniqueConstraint(fields=('payout', 'worker', 'kind'), name='one_payment_per_payout'),
        ),
        migrations.AddConstraint(
            model_name='payment',
            constraint=models.UniqueConstraint(condition=models.Q(('kind', 'reward'), ('state__in', ['queued', 'unknown', 'paid'])), fields=('worker', 'submission'), name='one_reward_per_submission'),
        ),
        migrations.AddConstraint(
            model_name='itemreport',
            constraint=models.UniqueConstraint(fields=('worker', 'item'), name='one_report_per_item'),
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
